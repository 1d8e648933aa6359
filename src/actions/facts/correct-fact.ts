import type { Admitted } from '../../access/admit'
import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { pathsOf } from '../../access/typed-path'
import { citeAll } from '../../facts/cite-all'
import { describeWritten } from '../../facts/describe-written'
import { draftFact } from '../../facts/draft-fact'
import type { Cited } from '../../facts/evidence'
import { evidenceFor, pathsCited } from '../../facts/evidence'
import { factStore } from '../../facts/fact-store'
import { followEvidence } from '../../facts/follow-evidence'
import type { FactKind } from '../../facts/kinds'
import { toFactKind } from '../../facts/kinds'
import { missingPaths } from '../../facts/missing-paths'
import type { Located, Review } from '../../facts/review'
import { requireCurrent, reviewFacts } from '../../facts/review'
import { sharingNotes } from '../../facts/still-served'
import { subjectPath } from '../../facts/subject-path'
import { factText, optionalName } from '../../facts/typed-fields'
import { writeFact } from '../../facts/write-fact'
import { checkLimit, LIMITS } from '../../limits'
import type { Checkout } from '../../project/project'
import type { Move } from '../../reply'
import type { Passage } from '../../store/memory/passage'
import { detailsOf, pathsUnder } from '../../store/memory/read-facts'
import { describeMove, keptPathNote, missingPathNote } from '../../text/fact-notes'

/** What is left out stays as it is. What is given is the whole of it, so an empty value removes it. */
export type CorrectFactParameters = {
  id: string
  fact?: string | undefined
  kind?: string | undefined
  about?: string | undefined
  key?: string | undefined
  paths?: readonly string[] | undefined
  /** What the fact cites already is followed to where its code now is. The rest is read as `remember` reads it. */
  evidence?: readonly string[] | undefined
}

export type CorrectFactResult = {
  /** New, unless only the kind or the evidence changed. */
  id: string
  /** `confirmed` if the person changed nothing. */
  status: 'corrected' | 'confirmed'
  superseded: string[]
  conflictsWith: string[]
  moves: Move[]
  /** Paths that were to go, and that it still rests on through its subject or evidence. */
  keptPaths: string[]
  message?: string
}

/** Makes a current fact say just what is given, and takes its evidence afresh, which confirms a stale one. */
export async function correctFact(
  context: Context,
  parameters: CorrectFactParameters,
): Promise<CorrectFactResult> {
  requireOwner(context, 'correct a fact')
  const review = await reviewFacts(context)
  const { checkout } = review
  const located = review.locate(parameters.id)
  const { scope, passage: old } = located
  const text = factText(parameters.fact ?? old.text)
  const kind = toFactKind(parameters.kind?.trim() || (old.subkind as FactKind))
  const key = optionalName('The key', parameters.key ?? old.key ?? undefined)
  const about = await subjectOf(context, checkout, old, parameters.about)
  const { cited, moves, isSame } = await evidenceOf(context, review, located, parameters.evidence)
  const given = pathsGiven(context, checkout, old, parameters.paths)
  // Those outside the repo were never shown, so leaving them out is no wish to drop them.
  const unseen = pathsUnder(scope, old).filter((path) => !old.paths.includes(path))
  const implied = [...(about.path ? [about.path] : []), ...cited.flatMap(({ paths }) => paths)]

  const home = scope.workspace ? 'workspace' : scope.personal ? 'personal' : 'project'
  const facts = factStore(context, checkout, home)
  const paths = [...given, ...unseen, ...implied]
  const at = context.machine.now()
  const draft = await draftFact(facts.store, { text, kind, about: about.name, key, paths, at })
  const written = facts.write((writer) => {
    requireCurrent(facts.scope(), [old])
    return writeFact(writer, {
      draft,
      evidence: evidenceFor(home, cited),
      author: 'owner',
      scope: facts.scope(),
      agentsScope: facts.scope('agent'),
      supersedes: [old],
      isExact: true,
    })
  })

  const keptPaths = old.paths.filter((path) => !given.includes(path) && implied.includes(path))
  const added = given.filter((path) => !old.paths.includes(path))
  const message = [
    ...moves.map(describeMove),
    ...keptPaths.map(keptPathNote),
    ...missingPaths(checkout.repo, added).map(missingPathNote),
    ...describeWritten(written, [], false),
    ...(home === 'project' ? sharingNotes(checkout, written) : []),
  ].join('\n')
  const isAsItWas =
    isSame &&
    [text, kind, about.name, key].every(
      (value, at) => (value ?? null) === [old.text, old.subkind, old.name, old.key][at],
    ) &&
    added.length === 0 &&
    old.paths.every((path) => paths.includes(path))
  return {
    id: written.id,
    status: isAsItWas ? 'confirmed' : 'corrected',
    superseded: written.superseded.map(({ id }) => id),
    conflictsWith: written.conflicts.map(({ id }) => id),
    moves,
    keptPaths,
    ...(message && { message }),
  }
}

/** What is stored is relative to the top of the repo, wherever the person stands, so it is not read again. */
async function subjectOf(
  context: Admitted<'owner'>,
  checkout: Checkout,
  old: Passage,
  typed: string | undefined,
): Promise<{ name: string | undefined; path: string | undefined }> {
  const name = optionalName('The subject', typed ?? old.name ?? undefined)
  if (name === undefined || name === old.name) return { name, path: old.paths.find((path) => path === name) }
  const path = await subjectPath(context, checkout, name)
  return { name: path ?? name, path }
}

function pathsGiven(
  context: Context,
  { repo }: Checkout,
  old: Passage,
  typed: readonly string[] = old.paths,
): string[] {
  const isOld = (path: string): boolean => old.paths.includes(path)
  checkLimit('The fact', typed.filter((path) => !isOld(path)).length, LIMITS.paths, 'paths')
  return typed.flatMap((path) => (isOld(path) ? path : pathsOf(context, repo, path)))
}

async function evidenceOf(
  context: Admitted<'owner'>,
  review: Review,
  { scope, passage }: Located,
  typed: readonly string[] | undefined,
): Promise<{ cited: Cited[]; moves: Move[]; isSame: boolean }> {
  const stored = detailsOf(scope, passage).evidence
  const refs = typed?.map((ref) => ref.trim()) ?? stored.map(({ ref }) => ref)
  const kept = stored.filter(({ ref }) => refs.includes(ref))
  const fresh = refs.filter((ref) => !kept.some((each) => each.ref === ref))
  const followed = await followEvidence(review.checkout.repo, scope, passage, kept)
  return {
    cited: [
      ...followed.flatMap(({ now }) => (now ? { evidence: now, paths: pathsCited(review, now) } : [])),
      ...(await citeAll(context, review.checkout, fresh)),
    ],
    moves: followed.flatMap(({ move }) => move ?? []),
    isSame: fresh.length === 0 && kept.length === stored.length,
  }
}
