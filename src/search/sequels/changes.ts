import type { Passage } from '../../store/memory/passage'
import {
  addsWork,
  directs,
  objects,
  onlyAgrees,
  reportsChange,
  rethinks,
  reverses,
  saysOnlyDone,
  statesSomething,
} from './cues'
import type { Dialogue } from './dialogue'
import { isProposal } from './replies'
import type { Subject } from './subject'
import { countAsked, TIED, tieTo } from './subject'

/** The turns that make up one change of mind, in order, and how surely it is one. */
type Change = { turns: Passage[]; sureness: number }

const EXCHANGES_FOLLOWED = 10
/** What a tie gains from where something was said. */
const IN_THE_SAME_SESSION = 0.3
const FOR_RETHINKING = 0.3
const ON_THE_SAME_FILE = 0.3
/** What a change gains from how it is worded, as a factor. */
const FOR_TAKING_BACK = 1.8
const FOR_DIRECTING = 1.25
/** A turn that takes something back need only hint at what. */
const HINTED = 0.6 * TIED
/** An assistant says much, so a value alone may be chance. */
const PLAINLY_TIED = 1.3 * TIED
/** A change that is this much less sure than the best is likely about something else. */
const LEAST_SHARE = 0.45
/** Of a longer reply, a word may be in it by chance. */
export const SHORT_REPLY = 400

/** Returns the turns that change what was said on a subject, looking at the exchanges of those in the pool. */
export function changesTo(
  dialogue: Dialogue,
  said: Passage,
  subject: Subject,
  pool: readonly Passage[],
): Passage[] {
  const isLater = (turn: Passage): boolean => inOrder(turn, said) > 0
  const nearness = (turn: Passage): number => nearnessOf(said, subject, turn)
  const changes = pool
    .filter(
      (turn) =>
        isLater(turn) && turn.part !== 'error' && turn.part !== 'todos' && turn.origin !== said.origin,
    )
    .map((turn) => ({ turn, tie: tieTo(subject, turn.text) + nearness(turn) }))
    .filter(({ tie }) => tie >= HINTED)
    .sort((a, b) => b.tie - a.tie || inOrder(b.turn, a.turn))
    .slice(0, EXCHANGES_FOLLOWED)
    .flatMap(({ turn, tie }) => {
      // The words that change a thing need not name it: the other side of the exchange may do that.
      const exchange = exchangeOf(dialogue, turn)
      const together = tieTo(subject, exchange.map(({ text }) => text).join('\n')) + nearness(turn)
      return [
        ...changeIn(exchange, subject, turn, Math.max(tie, together)),
        ...answeredAt(dialogue, turn, tie),
      ]
    })
    .sort((a, b) => b.sureness - a.sureness)
  const [best] = changes
  if (!best) return []
  // The two surest, and the last word: a decision may be reversed twice.
  const likely = changes.filter(({ sureness }) => sureness >= best.sureness * LEAST_SHARE)
  const second = likely.find(
    ({ turns }) => !turns.some(({ seq }) => best.turns.some((turn) => turn.seq === seq)),
  )
  const reworks = changes.filter(({ turns }) =>
    turns.some(({ origin }) => subject.reworked?.includes(origin)),
  )
  const last = [...likely, ...reworks].reduce((a, b) => (isAfter(b.turns, a.turns) ? b : a))
  return [best, second, last].flatMap((change) => change?.turns ?? []).filter(isLater)
}

/** Compares turns by when they were said. */
export function inOrder(a: Passage, b: Passage): number {
  return a.at - b.at || a.seq - b.seq
}

function nearnessOf(said: Passage, { reworked = [] }: Subject, turn: Passage): number {
  const inSession =
    turn.ref === said.ref ? IN_THE_SAME_SESSION + (rethinks(turn.text) ? FOR_RETHINKING : 0) : 0
  if (reworked.includes(turn.origin)) return inSession + TIED
  return inSession + (turn.paths.some((path) => said.paths.includes(path)) ? ON_THE_SAME_FILE : 0)
}

/** Returns the turns that tell what an exchange decided. "Do that" tells nothing without the proposal before it. */
function exchangeOf(dialogue: Dialogue, turn: Passage): Passage[] {
  const request = turn.author === 'person' ? turn : dialogue.request(turn)
  if (!request) return [turn]
  const closing = turn === request ? dialogue.closing(turn) : turn
  const proposal = onlyAgrees(request.text) ? dialogue.before(request) : undefined
  const tells =
    closing && (closing === turn || (closing.text.length <= SHORT_REPLY && !saysOnlyDone(closing.text)))
  return [...(proposal ? [proposal] : []), request, ...(tells ? [closing] : [])]
}

function changeIn(exchange: Passage[], subject: Subject, turn: Passage, tie: number): Change[] {
  const request = exchange.find(({ author }) => author === 'person')
  const reply = exchange.findLast((each) => each !== request && (!request || inOrder(each, request) > 0))
  const isRework = subject.reworked?.includes(turn.origin) ?? false
  const isPlain = tie >= PLAINLY_TIED || (tie >= TIED && countAsked(subject.asked, turn.text) > 1)
  const isTheirs = turn === request || isPlain || isRework
  if (request && isTheirs && isTakingBack(request))
    return [{ turns: exchange, sureness: tie * FOR_TAKING_BACK }]
  if (tie < TIED) return []
  const isReported = reply && (reportsChange(reply.text) || (isPlain && givesNews(subject, reply.text)))
  // More work on the same thing leaves the decision as it was.
  const isStated = request && isTheirs && statesSomething(request.text) && !addsWork(request.text)
  if (!isReported && !isStated) return []
  return [{ turns: exchange, sureness: tie * (request && directs(request.text) ? FOR_DIRECTING : 1) }]
}

/** Returns whether a short reply says how things are now, or gives what was asked another number. */
function givesNews({ asked, values }: Subject, text: string): boolean {
  const numbers = text.length <= SHORT_REPLY ? (text.match(/\b\d+/g) ?? []) : []
  const isRenumbered = numbers.length > 0 && !numbers.some((number) => values.includes(number))
  return /\bnow\b/i.test(text) || (isRenumbered && countAsked(asked, text) > 0)
}

/** The matter came up again, and the person objected, or was offered something else. */
function answeredAt(dialogue: Dialogue, turn: Passage, tie: number): Change[] {
  const reply = tie >= TIED ? dialogue.reply(turn) : undefined
  if (!reply || addsWork(reply.text)) return []
  const said = dialogue.closing(turn) ?? turn
  const turns = isProposal(said) ? [said, reply] : objects(reply.text) ? [reply] : []
  return turns.length > 0 ? [{ turns, sureness: tie * FOR_DIRECTING }] : []
}

/** Returns whether the person takes something back in this turn. */
export function isTakingBack({ author, text }: Passage): boolean {
  return author === 'person' && reverses(text)
}

function isAfter(some: readonly Passage[], others: readonly Passage[]): boolean {
  return some.some((turn) => others.every((other) => inOrder(turn, other) > 0))
}
