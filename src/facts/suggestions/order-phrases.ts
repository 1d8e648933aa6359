import { stemsOf } from '../../text/words'
import type { Force } from './order-force'
import { forbids, forceOf, LONGEST_ORDER } from './order-force'

export type OrderPhrase = {
  text: string
  force: Force
  forbids: boolean
  /** The stems that say what it is about. */
  subject: string[]
}

/** A longer turn is a specification or a paste, whose "don't" or "must" is about that one task. */
const LONGEST_CHAT = 1200

const BULLET = /^\s*(?:[-*•]|\d+[.)])\s+/

/** Words that say how lasting an order is, and not what it is about. */
const MANNER = new Set(
  stemsOf(
    'never always dont use using stop avoid now going forward future rule remember time every anymore longer need fine ok okay feel free may forget said actually make sure repo project',
  ),
)

/** Returns the sentences of a person's turn that give or lift a standing order, word for word. */
export function findOrders(turn: string): OrderPhrase[] {
  const own = turn.replace(/```[\s\S]*?(?:```|$)|^(?:>| {4}|\t| *(?:\/\/|#|\* *@)).*/gm, '')
  let isUnderRules = false
  return own.split('\n').flatMap((line) => {
    const item = line.replace(BULLET, '').trim()
    if (!item) return []
    // Under "Ground rules:", each bullet is an order, however it is put.
    if (isUnderRules && BULLET.test(line)) return toOrder(item, 'firm', item)
    const sentences = item.split(/(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+/)
    isUnderRules = /:\**$/.test(item) && forceOf(sentences.at(-1) ?? '', true) === 'firm'
    return sentences.slice(0, isUnderRules ? -1 : undefined).flatMap((sentence, at) => {
      const force = forceOf(sentence, turn.length <= LONGEST_CHAT)
      if (!force) return []
      // "Never do that again" needs the sentence before it, and "One rule." the one after.
      const isBare =
        subjectOf(sentence).length < 2 && /\b(?:rule|policy|mind|future|forward|now on)\b/i.test(sentence)
      const leans = subjectOf(sentence).length === 0 || /\b(?:do|doing) (?:that|this|it)\b/i.test(sentence)
      const around =
        isBare && at + 1 < sentences.length ? [at, at + 2] : [Math.max(0, leans ? at - 1 : at), at + 1]
      return toOrder(sentences.slice(...around).join(' '), force, sentence)
    })
  })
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
