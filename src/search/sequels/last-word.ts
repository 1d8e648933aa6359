import type { Passage } from '../../store/memory/passage'
import type { Question } from '../question'
import { shareAsked } from './asked'
import { exchangeOf, isSpeech, isWork } from './exchange'
import type { Thread } from './follow'
import type { Trail } from './look-further'
import { bestClause, gistOf } from './subject'

/** One clause with the question's words says more than an exchange that has them scattered. */
const FOR_ONE_CLAUSE = 0.65
/** How much better a turn must fit the question to pass each answer that was ranked above it, and a failure. */
const TO_PASS = { place: 0.03, failure: 0.1 }
/** A chunk is long enough to have a word or two by chance. */
const CHUNK = { byChance: 0.25, least: 0.5 }
const ASKS_OF_THE_PAST = /\b(?:why|originally|at first|initially|previously|used to be)\b/i

/** Returns whether a question asks how things stand, and not how they came to. */
export function asksOfNow(text: string, { intent, period }: Question): boolean {
  return intent !== 'when' && !period && !ASKS_OF_THE_PAST.test(text)
}

/** Returns the turn that fits the question best, read with the rest of its exchange. */
export function fittest(trail: Trail, ranked: readonly Passage[]): Passage | undefined {
  return ranked
    .map((turn, place) => ({ turn, fit: fitInExchange(trail, turn) - place * TO_PASS.place }))
    .sort((a, b) => b.fit - a.fit)[0]?.turn
}

/** Returns whether the last word of a thread is a better answer than the one that was ranked first. */
export function goesAhead(trail: Trail, { steps }: Thread, first: Passage, { intent }: Question): boolean {
  const [start, change] = steps
  if (!start || first.kind === 'fact' || first.kind === 'symbol') return false
  if (isSpeech(first)) return change !== undefined
  if (first.kind === 'session')
    return (
      isWork(start.exchange) &&
      fitInExchange(trail, start.turn) > fitInExchange(trail, first) + TO_PASS.failure
    )
  // What was argued over is likelier to be what is asked than a file or commit that only has the words.
  const has = shareAsked(trail.asked, [first.text])
  const needed =
    first.kind === 'file' && intent !== 'where' ? Math.max(has - CHUNK.byChance, CHUNK.least) : has
  const said = start.exchange.turns.map(({ text }) => text)
  return change !== undefined && shareAsked(trail.asked, said) >= needed
}

function fitInExchange({ asked, dialogue }: Trail, turn: Passage): number {
  const { turns } = exchangeOf(dialogue, turn)
  const inOneClause = Math.max(...turns.map((each) => bestClause(asked, each).fit))
  const inAll = shareAsked(
    asked,
    turns.map((each) => gistOf(asked, each)),
    turn.paths,
  )
  return FOR_ONE_CLAUSE * inOneClause + (1 - FOR_ONE_CLAUSE) * inAll
}
