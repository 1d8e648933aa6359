import { memoize } from '../../memoize'
import { requestsOnSameEdits } from '../../store/memory/exchanges'
import type { Matcher } from '../../store/memory/match'
import type { Passage } from '../../store/memory/passage'
import { passagesBySeq } from '../../store/memory/read-passages'
import type { Scope } from '../../store/memory/scope'
import type { Asked, Rarity } from './asked'
import type { Dialogue } from './dialogue'
import { inOrder, unique } from './exchange'
import type { Subject } from './subject'

/** What following needs. `found` is the turns that the question found. */
export type Trail = {
  scope: Scope
  dialogue: Dialogue
  asked: Asked
  matcher: Matcher
  rarity: Rarity
  asOf: number | undefined
  found: Passage[]
}

/** The turns among which a change is sought. `reworks` is the exchanges that edited the subject's files again. */
export type Pool = { turns: Passage[]; reworks: number[] }

const TURNS_READ = 30
/** A word that more passages have leads to none of them, and would make following slower as the memory grows. */
const COMMON = 1000
/** A file that more exchanges went on to edit has other matters in it. */
const MOST_REWORKS = 4

/**
 * Returns the visible turns that may change a subject: those with its words, those said soon after, and those that
 * led to edits of the same file. A change of mind may share no word with the decision, but it has to change its code.
 */
export function poolFor(
  { scope, matcher, dialogue, asked, asOf, found }: Trail,
  { turns, words }: Subject,
): Pool {
  const turn = turns.at(-1) as Passage
  const wanted = [
    ...asked.words.flatMap(({ forms }) => forms.map((term) => ({ term, share: 1 }))),
    ...[...words].map(([term, share]) => ({ term, share })),
  ].filter(({ term, share }) => share > 0 && !matcher.isOver(term, COMMON))
  const filter = { since: turn.at, asOf, kinds: ['session' as const] }
  const { hits } = matcher.match(wanted, { filter, count: TURNS_READ })
  const seqs = hits.map(({ seq }) => seq)
  const reworks =
    turn.kind === 'session'
      ? requestsOnSameEdits(
          scope,
          turns.map(({ origin }) => origin),
          { most: MOST_REWORKS, asOf },
        )
      : []
  return {
    turns: unique([...found, ...dialogue.soonAfter(turn), ...reworks, ...passagesBySeq(scope, seqs, filter)]),
    reworks: reworks.toSorted(inOrder).map(({ origin }) => origin),
  }
}

/** Returns a measure of rarity that means the same in a small memory and in a large one. */
export function rarityIn(matcher: Matcher): Rarity {
  // A word that the reader has nowhere tells no two turns apart.
  return memoize((term) =>
    matcher.knows(term) ? Math.min(1, matcher.weightOf({ term, share: 1 }) / Math.log(matcher.size + 2)) : 0,
  )
}

/** The same for the words of a subject, which are many, and are looked up only if they are not common. */
export function unlessCommon(matcher: Matcher, rarity: Rarity): Rarity {
  return memoize((term) => (matcher.isOver(term, COMMON) ? 0 : rarity(term)))
}
