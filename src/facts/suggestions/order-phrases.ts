import { stemsOf } from '../../text/words'
import {
  boundsTask,
  couldBind,
  type Force,
  forbids,
  forceOf,
  LONGEST_ORDER,
  promises,
  supportFor,
} from './order-force'

export { acknowledges } from './order-force'

export type OrderPhrase = {
  text: string
  force: Force
  forbids: boolean
  /** The stems that say what it is about. */
  subject: string[]
}

/** A longer turn is a specification or a paste. */
const LONGEST_CHAT = 1200

const BULLET = /^\s*(?:[-*•]|\d+[.)])\s+/
/** Code, quotations, diffs and the headings of a pasted document. */
const PASTED = /```[\s\S]*?(?:```|$(?![\s\S]))|^(?:[>+]| {4}|\t| *(?:\/\/|#|\* *@)).*/gm
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+/
/** "Never do that again" needs the sentence before it. */
const LEANS_BACK =
  /\b(?:them|those|(?:do|doing|want|like|use|touch|edit) (?:that|this|it)|that (?:goes|applies|holds))\b|^(?:that|this|it|same)\b/i
/** "One more rule." needs the one after. */
const LEANS_FORWARD = /\b(?:rule|policy|mind|future|forward|now on|reference)\b/i

/** Words that say how lasting an order is, and not what it is about. */
const MANNER = new Set(
  stemsOf(`never always dont use using stop avoid now going forward future rule remember time every anymore longer need
    fine ok okay feel free may forget said actually make sure repo project exceptions single`),
)

/** Returns the sentences of a person's turn that give or lift a standing order, word for word. */
export function findOrders(turn: string, reply: string = ''): OrderPhrase[] {
  const own = turn.replace(PASTED, '')
  const isChat = turn.length <= LONGEST_CHAT
  const lines = own.split('\n').filter((line) => line.trim())
  const read = (support: number): OrderPhrase[] =>
    ordersIn(lines, (each) => forceOf(each, isChat, support)).filter(
      ({ force, text }) => force !== 'plain' || support > 1 || !boundsTask(text, own),
    )
  const plainly = read(0)
  if (!isChat || plainly.some(({ force }) => force !== 'plain')) return plainly
  // What is said around a sentence decides only where no other sentence explains it.
  const support = supportFor(own, reply)
  const supported = support > 0 ? read(plainly.length > 0 ? 1 : support) : plainly
  return supported.length > 0 || !promises(reply) ? supported : promisedOf(lines, reply)
}

/** Returns the orders that a turn is known to give, or to give firmly, only by the assistant's reply. */
export function ordersConfirmedBy(turn: string, reply: string): OrderPhrase[] {
  const known = findOrders(turn)
  return findOrders(turn, reply).filter(
    ({ text, force }) => !known.some((order) => order.text === text && order.force === force),
  )
}

function ordersIn(lines: readonly string[], judge: (sentence: string) => Force | undefined): OrderPhrase[] {
  let isUnderRules = false
  return lines.flatMap((line) => {
    const item = line.replace(BULLET, '').trim()
    // Under "Ground rules:", each bullet is an order, however it is put.
    if (isUnderRules && BULLET.test(line)) return toOrder(item, 'firm', item)
    const sentences = item.split(SENTENCE_END)
    isUnderRules = /:\**$/.test(item) && forceOf(sentences.at(-1) ?? '', false) === 'firm'
    const orders = sentences.slice(0, isUnderRules ? -1 : undefined).flatMap((sentence, at) => {
      const force = judge(sentence)
      return force ? toOrder(withWhatItNeeds(sentences, at), force, sentence) : []
    })
    return orders.filter(
      ({ text }, at) =>
        !orders.some(
          (other, place) => place !== at && other.text.includes(text) && (other.text !== text || place < at),
        ),
    )
  })
}

function withWhatItNeeds(sentences: readonly string[], at: number): string {
  const size = (place: number): number => subjectOf(sentences[place] ?? '').length
  const sentence = sentences[at] ?? ''
  if (size(at) < 2 && LEANS_FORWARD.test(sentence) && at + 1 < sentences.length)
    return sentences.slice(at, at + 2).join(' ')
  let first = at
  while (first > Math.max(0, at - 2) && (size(first) === 0 || LEANS_BACK.test(sentences[first] ?? '')))
    first--
  return sentences.slice(first, at + 1).join(' ')
}

/** The assistant took a short turn as an order, though it has no sign of one. */
function promisedOf(lines: readonly string[], reply: string): OrderPhrase[] {
  const said = new Set(stemsOf(reply.slice(0, LONGEST_ORDER)))
  const turn = lines.join('\n').trim()
  const echoes = (sentence: string): number => subjectOf(sentence).filter((stem) => said.has(stem)).length
  const [closest = ''] = turn.split(SENTENCE_END).sort((a, b) => echoes(b) - echoes(a))
  const text =
    lines.length === 1 && turn.length <= LONGEST_ORDER / 2 ? turn : echoes(closest) > 0 ? closest : ''
  return !couldBind(text) || text.includes('\n') ? [] : toOrder(text, 'plain', text)
}

function toOrder(text: string, force: Force, sentence: string): OrderPhrase[] {
  const subject = subjectOf(text)
  if (subject.length === 0 || text.length > LONGEST_ORDER * 2) return []
  return [{ text, force, subject, forbids: force !== 'lift' && forbids(sentence) }]
}

/** Returns the stems that say what an order is about. */
function subjectOf(order: string): string[] {
  return [...new Set(stemsOf(order))].filter((stem) => !MANNER.has(stem))
}
