import type { Filter } from '../store/memory/gate'
import { passagesOnSameEdits } from '../store/memory/links'
import type { Passage } from '../store/memory/passage'
import type { Scope } from '../store/memory/scope'
import { DAY, MINUTE } from '../text/time'
import { stemsOf } from '../text/words'

/** How long after a session its work may be committed. */
const LONGEST_GAP = 3 * DAY
/** An agent often commits, and then sums up. */
const LATE_SUMMARY = 5 * MINUTE
const GIVES_A_REASON = /\b(because|since|so that|instead|in order to|reason|otherwise|avoid)\b/i

/** Returns the commit that followed a turn on a file that it edited, or the turn that says why a commit was made. */
export function findLinked(scope: Scope, passage: Passage, filter?: Filter): Passage | undefined {
  if (passage.kind === 'session') return commitAfter(scope, passage, filter)
  if (passage.kind !== 'commit') return undefined
  const turns = passagesOnSameEdits(scope, passage, {
    kind: 'session',
    from: passage.at - LONGEST_GAP,
    to: passage.at + LATE_SUMMARY,
    filter,
  })
  if (turns.length === 0) return undefined
  const subject = new Set(stemsOf(passage.text))
  const fit = ({ text }: Passage): number =>
    new Set(stemsOf(text).filter((stem) => subject.has(stem))).size + (GIVES_A_REASON.test(text) ? 2 : 0)
  const likeliest = turns
    .reverse()
    .map((turn) => ({ turn, fit: fit(turn) }))
    .sort((a, b) => b.fit - a.fit)
  return likeliest.slice(0, 5).find(({ turn }) => commitAfter(scope, turn, filter)?.ref === passage.ref)?.turn
}

function commitAfter(scope: Scope, turn: Passage, filter: Filter | undefined): Passage | undefined {
  const commits = passagesOnSameEdits(scope, turn, {
    kind: 'commit',
    from: turn.at - LATE_SUMMARY,
    to: turn.at + LONGEST_GAP,
    filter,
  })
  // git keeps whole seconds.
  return commits.find(({ at }) => at + 1000 > turn.at) ?? commits.at(-1)
}
