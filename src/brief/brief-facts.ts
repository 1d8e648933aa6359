import type { View } from '../access/view'
import { scopesOf } from '../access/view'
import { holdsPath, isAbout } from '../claims/work'
import type { FactKind } from '../facts/kinds'
import { marksOf } from '../facts/marks'
import type { Answer } from '../reply'
import { toAnswer } from '../search/answer'
import type { Claim } from '../store/memory/claims'
import type { Passage } from '../store/memory/passage'
import { recentFacts } from '../store/memory/recent-facts'
import type { Scope } from '../store/memory/scope'
import { oneLine } from '../text/phrases'

const MOST_FACTS = 50
const FACT_CHARACTERS = 340

/** A fact, and another agent's claim on a file that it rests on. */
export type BriefFact = { scope: Scope; passage: Passage; heldBy: string | undefined }

/** Returns the newest facts of a kind, personal ones too, less those on a topic that another agent holds. */
export function factsOfKind(view: View, kind: FactKind, binding: readonly Claim[]): BriefFact[] {
  return scopesOf(view)
    .flatMap((scope) => recentFacts(scope, kind, MOST_FACTS).map((passage) => ({ scope, passage })))
    .filter(({ passage }) => !isOnClaimedTopic(passage, binding))
    .map(({ scope, passage }) => {
      const claim = binding.find(
        (each) => !scope.personal && passage.paths.some((path) => holdsPath(each, path)),
      )
      return { scope, passage, heldBy: claim?.holder.name }
    })
    .sort((a, b) => b.passage.at - a.passage.at)
}

export function isOnClaimedTopic({ text }: Passage, binding: readonly Claim[]): boolean {
  return binding.some((claim) => isAbout(claim, text))
}

export function toFactAnswer({ scope, passage }: BriefFact): Answer {
  return { ...toAnswer(scope, passage), ...marksOf(scope, passage) }
}

export function factLine(
  { id, text, source, stale, conflictsWith }: Answer,
  heldBy: string | undefined,
): string {
  const doubt = stale ? ', may be out of date' : conflictsWith?.length ? ', disputed' : ''
  const held = heldBy ? `, on a file held by ${heldBy}` : ''
  return `${oneLine(text, FACT_CHARACTERS)} (${source.at.slice(0, 10)}, ${id}${doubt}${held})`
}
