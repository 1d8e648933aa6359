import type { FactKind } from '../facts/kinds'
import type { Passage } from '../store/memory/passage'
import { printableLine } from '../text/printable'
import { stemsOf } from '../text/words'
import {
  type Answer,
  type Batch,
  FACT_CHARACTERS,
  factLabelled,
  MOST_OF_A_KIND,
  turnLabelled,
} from './prompt'

/** Something that a model found and knos has checked. Facts are named by id. */
export type Finding =
  | { type: 'fact'; text: string; kind: FactKind }
  | { type: 'merge'; fact: string; heir: string }
  | { type: 'retirement'; fact: string; quote: string }

/** Something that a model said and knos threw away. */
export type Rejection = { text: string; reason: string }

export type Checked = { found: { turn: Passage; finding: Finding }[]; rejected: Rejection[] }

type Verdict = Checked['found'][number] | string

/** Shorter than this, a quote could be found in any turn. */
const SHORTEST_QUOTE = 12
const NAME_OR_NUMBER = /\d+|\w+(?:[_./]\w+)+|\w*[a-z][A-Z]\w*/g

/** Sorts an answer into what its batch bears out, and the rest. */
export function checkAnswer(batch: Batch, { facts, merges, retirements }: Answer): Checked {
  const checked: Checked = { found: [], rejected: [] }
  const sort = (verdict: Verdict, index: number, text: string): void => {
    const outcome = index < MOST_OF_A_KIND ? verdict : 'there were too many in one answer'
    if (typeof outcome === 'string')
      checked.rejected.push({ text: printableLine(text, 120), reason: outcome })
    else checked.found.push(outcome)
  }
  for (const [index, fact] of facts.entries()) sort(checkFact(batch, fact), index, fact.text)
  for (const [index, merge] of merges.entries()) sort(checkMerge(batch, merge), index, 'A merge')
  for (const [index, each] of retirements.entries()) sort(checkRetirement(batch, each), index, 'A retirement')
  return checked
}

function checkFact(batch: Batch, fact: Answer['facts'][number]): Verdict {
  const turn = quotedTurn(batch, fact)
  if (typeof turn === 'string') return turn
  const text = printableLine(fact.text, Infinity).toWellFormed()
  if (text.length > FACT_CHARACTERS) return 'it is too long'
  const quoted = new Set(stemsOf(fact.quote))
  if (!stemsOf(text).some((stem) => quoted.has(stem))) return 'its quote is about something else'
  // The fact is hidden and purged with this turn alone, so it must not carry another turn's particulars.
  const said = new Set(partsOf(turn.text))
  const stranger = text.match(NAME_OR_NUMBER)?.find((name) => !partsOf(name).every((part) => said.has(part)))
  if (stranger) return `"${stranger}" is not in its turn`
  return { turn, finding: { type: 'fact', text, kind: fact.kind } }
}

function checkMerge(batch: Batch, { keep, retire }: Answer['merges'][number]): Verdict {
  const [heir, fact] = [factLabelled(batch, keep), factLabelled(batch, retire)]
  // A merge needs no turn, but findings are kept by turn until they are applied.
  const [turn] = batch.turns
  if (!turn || !heir || !fact || heir === fact) return 'it does not name two facts that were sent'
  return { turn, finding: { type: 'merge', fact: fact.id, heir: heir.id } }
}

function checkRetirement(batch: Batch, retirement: Answer['retirements'][number]): Verdict {
  const fact = factLabelled(batch, retirement.fact)
  if (!fact) return 'it names no fact that was sent'
  const turn = quotedTurn(batch, retirement)
  if (typeof turn === 'string') return turn
  if (turn.at < fact.at) return 'its turn is older than the fact'
  return {
    turn,
    finding: { type: 'retirement', fact: fact.id, quote: printableLine(retirement.quote, FACT_CHARACTERS) },
  }
}

/** Returns the turn that is quoted, or why there is none. Only spacing may differ. */
function quotedTurn(batch: Batch, cited: { turn: string; quote: string }): Passage | string {
  const turn = turnLabelled(batch, cited.turn)
  if (!turn) return 'it cites no turn that was sent'
  const [said, quote] = [evenly(turn.text), evenly(cited.quote)]
  if (!said.includes(quote)) return 'its quote is not in its turn'
  return quote.length < Math.min(SHORTEST_QUOTE, said.length) ? 'its quote is too short' : turn
}

const evenly = (text: string): string => text.normalize().trim().replace(/\s+/g, ' ')

/** Single letters are left out, so that "e.g." is no name. */
const partsOf = (text: string): string[] => text.toLowerCase().match(/[a-z]{2,}|\d+/g) ?? []
