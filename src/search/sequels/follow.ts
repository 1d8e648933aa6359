import type { Bearing } from '../../reply'
import type { Passage } from '../../store/memory/passage'
import { stemsOf } from '../../text/words'
import type { Asked } from './asked'
import { type Changes, changesTo } from './changes'
import { addsWork, agrees, proposes, saysOnlyDone, statesSomething } from './cues'
import { type Exchange, exchangeOf, inOrder, isWork, SHORT_REPLY, unique } from './exchange'
import { poolFor, type Trail } from './look-further'
import { isProposal, repliesTo } from './replies'
import { bestClause, fitOf, gistOf, numbersAsked, type Subject, subjectOf, wordsBrought } from './subject'

/** A turn without which an answer would mislead. */
export type Sequel = { turn: Passage; bearing?: Bearing }

/** What was said on a subject, oldest first. Each step changes the one before, and `doubts` may change the last. */
export type Thread = { steps: Step[]; doubts: Step[] }

/** `turn` is the one of its exchange that best says how things stand. */
export type Step = { turn: Passage; exchange: Exchange }

const MOST_CHANGES = 3
const ON_THE_SUBJECT = 0.6

/** Returns the thread that starts at a turn, commit or fact. */
export function follow(trail: Trail, passage: Passage): Thread {
  const { asked, dialogue, rarity } = trail
  let exchange = exchangeOf(dialogue, passage)
  let subject = subjectOf(asked, exchange.turns, rarity)
  const steps = [{ turn: subject?.turn ?? passage, exchange }]
  while (subject && steps.length <= MOST_CHANGES) {
    const { sure, possible } =
      overruling(trail, subject, exchange) ??
      changesTo(trail, subject, poolFor(trail, subject), steps.length > 1)
    if (!sure) return { steps, doubts: possible.flatMap((each) => stepOf(asked, each)) }
    steps.push(...stepOf(asked, sure))
    exchange = sure
    subject = subjectOf(asked, sure.turns, rarity)
  }
  return { steps, doubts: [] }
}

/** Returns what goes with a step: the other side of its exchange, and the person's reply to a proposal. */
export function withStep({ dialogue }: Trail, { turn, exchange: { request, closing } }: Step): Passage[] {
  if (isProposal(turn) && !dialogue.next(turn)) return repliesTo(dialogue, turn)
  const tells = closing && closing.text.length <= SHORT_REPLY && !saysOnlyDone(closing.text)
  const others = [request && statesSomething(request.text) ? request : undefined, tells ? closing : undefined]
  return unique(others.filter((other) => other !== undefined))
    .filter(({ seq }) => seq !== turn.seq)
    .sort(inOrder)
}

/** Whatever the person says to a proposal is the word on it, unless they agree, ask or move on. */
function overruling(
  { asked, dialogue }: Trail,
  { turn, fit }: Subject,
  { closing }: Exchange,
): Changes | undefined {
  if (!closing || (turn.seq !== closing.seq && turn.author !== 'person')) return undefined
  const said = bestClause(asked, closing)
  // It may propose something else than the request was found for.
  if (statesSomething(turn.text) && said.fit < fit * ON_THE_SUBJECT) return undefined
  const isPut = closing.part === 'plan' || proposes(said.text) || closing.text.endsWith('?')
  const reply = isPut ? dialogue.reply(closing) : undefined
  if (!reply || agrees(reply.text) || addsWork(reply.text) || !statesSomething(reply.text)) return undefined
  const exchange = exchangeOf(dialogue, reply)
  return isWork(exchange) ? { sure: exchange, possible: [] } : undefined
}

/** The person's words are the decision. The assistant's go first only where they say the same more plainly. */
function stepOf(asked: Asked, exchange: Exchange): Step[] {
  const said =
    exchange.request && statesSomething(exchange.request.text) ? gistOf(asked, exchange.request) : ''
  const brought = wordsBrought(asked, stemsOf(said))
  const restates = (text: string): boolean =>
    brought.length === 0 ||
    stemsOf(text).some((stem) => brought.includes(stem)) ||
    (numbersAsked(asked, text).length > 0 && numbersAsked(asked, said).length === 0)
  const fit = (turn: Passage): number => {
    const gist = gistOf(asked, turn)
    if (turn.author === 'person') return said ? fitOf(asked, gist) : -1
    return restates(gist) ? fitOf(asked, gist) : 0
  }
  return exchange.turns
    .toSorted((a, b) => fit(b) - fit(a))
    .slice(0, 1)
    .map((turn) => ({ turn, exchange }))
}
