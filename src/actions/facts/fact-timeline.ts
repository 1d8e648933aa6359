import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { scopesOf } from '../../access/view'
import { KnosError } from '../../errors'
import { followEvidence } from '../../facts/follow-evidence'
import { missingPaths } from '../../facts/missing-paths'
import type { Fact } from '../../facts/record'
import { type Located, type Review, reviewFacts } from '../../facts/review'
import { AGENTS, stillServedTo } from '../../facts/still-served'
import { LIMITS, requireText } from '../../limits'
import type { Move } from '../../reply'
import { rankPassages } from '../../search/rank'
import { detailsOf, factsWithKey, versionsBeside } from '../../store/memory/read-facts'
import { passageById } from '../../store/memory/read-passages'

export type FactTimelineParameters = {
  /** A fact's id or key, or words that find it. */
  ref: string
}

/** A version of a fact. The rest is set only on a current one, where there is any. */
export type Version = Fact & {
  /** Its evidence that is no longer where it says. */
  moves?: Move[]
  /** The paths that it rests on and the worktree lacks. */
  missingPaths?: string[]
  /** The teammates and teams whose shares show it. */
  sharedWith?: string[]
}

export type FactTimelineResult = { versions: Version[] }

/** Returns every version of a fact, oldest first, each with its evidence and what became of it. */
export async function factTimeline(
  context: Context,
  parameters: FactTimelineParameters,
): Promise<FactTimelineResult> {
  requireOwner(context, "see a fact's timeline")
  const ref = requireText('The id or key', parameters.ref, LIMITS.nameCharacters, '"retry limit"')
  const review = await reviewFacts(context)
  const start = findFact(review, ref, context.machine.now())
  if (!start)
    throw new KnosError('unknown_id', 'No fact has that id or key, or those words.', {
      hint: 'Run `knos facts list --all` to see them all.',
    })
  const { scope } = start
  // A map visits what is added to it during the loop, so this follows the whole chain both ways.
  const versions = new Map([[start.passage.seq, start.passage]])
  const keys = new Set<string | null>([null])
  for (const passage of versions.values()) {
    const sameKey = keys.has(passage.key) ? [] : factsWithKey(scope, passage.key ?? '', { archived: true })
    keys.add(passage.key)
    for (const other of [...versionsBeside(scope, passage), ...sameKey]) versions.set(other.seq, other)
  }
  const inOrder = [...versions.values()].sort((a, b) => a.at - b.at || a.seq - b.seq)
  return { versions: await Promise.all(inOrder.map((passage) => toVersion(review, { scope, passage }))) }
}

async function toVersion({ checkout, describe }: Review, { scope, passage }: Located): Promise<Version> {
  const fact = describe({ scope, passage })
  if (fact.status !== 'current' || scope.personal) return fact
  const followed = await followEvidence(checkout.repo, scope, passage, detailsOf(scope, passage).evidence)
  const moves = followed.flatMap(({ move }) => move ?? [])
  const missing = missingPaths(checkout.repo, fact.paths)
  const sharedWith = stillServedTo(checkout)(fact.id).filter((reader) => reader !== AGENTS)
  return {
    ...fact,
    ...(moves.length > 0 && { moves }),
    ...(missing.length > 0 && { missingPaths: missing }),
    ...(sharedWith.length > 0 && { sharedWith }),
  }
}

function findFact(review: Review, ref: string, now: number): Located | undefined {
  const scopes = scopesOf(review)
  const filter = { kinds: ['fact' as const], archived: true }
  for (const scope of scopes) {
    const passage = passageById(scope, ref.toLowerCase(), filter) ?? factsWithKey(scope, ref, filter)[0]
    if (passage) return { scope, passage }
  }
  return rankPassages(scopes, { question: ref, limit: 1, now, filter }).ranked[0]
}
