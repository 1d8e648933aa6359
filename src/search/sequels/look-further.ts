import { requestsOnSameEdits } from '../../store/memory/exchanges'
import { Matcher } from '../../store/memory/match'
import type { Passage } from '../../store/memory/passage'
import { passagesBySeq } from '../../store/memory/read-passages'
import type { Scope } from '../../store/memory/scope'
import type { Subject } from './subject'

const TURNS_READ = 30
const WORD_SHARE = 0.5
/** A word in fewer passages than this names something in particular. */
const RARE_BELOW = 10
/** A file that more exchanges went on to edit has other matters in it. */
const MOST_REWORKS = 4

/** Returns the visible turns of a period that have most of a subject's words. */
export function turnsOn(scope: Scope, subject: Subject, period: { since: number; asOf?: number }): Passage[] {
  const wanted = [
    ...[...subject.asked.flat(), ...subject.values].map((term) => ({ term, share: 1 })),
    ...subject.words.map((term) => ({ term, share: WORD_SHARE })),
  ]
  const filter = { ...period, kinds: ['session' as const] }
  const { hits } = new Matcher([scope]).match(wanted, { filter, count: TURNS_READ })
  return passagesBySeq(
    scope,
    hits.map(({ seq }) => seq),
    filter,
  )
}

/**
 * Returns the requests that led to later edits of a file that these turns edited. A change of mind may share no
 * word with the decision, but it has to change the same code. A busy file says nothing.
 */
export function reworksOf(scope: Scope, said: readonly Passage[], asOf: number | undefined): Passage[] {
  const origins = said.filter(({ kind }) => kind === 'session').map(({ origin }) => origin)
  return origins.length === 0 ? [] : requestsOnSameEdits(scope, origins, { most: MOST_REWORKS, asOf })
}

/** Returns the rare words of a subject. They are counted through the gate, so a hidden passage makes none common. */
export function rareAmong(scope: Scope, { asked, words }: Subject, asOf: number | undefined): string[] {
  const matcher = new Matcher([scope])
  const options = { filter: { asOf }, count: RARE_BELOW }
  return [...asked.flatMap((forms) => forms.slice(0, 1)), ...words].filter(
    (term) => matcher.match([{ term, share: 1 }], options).hits.length < RARE_BELOW,
  )
}
