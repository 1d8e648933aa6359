import type { Passage } from '../../store/memory/passage'
import { agrees } from './cues'
import type { Dialogue } from './dialogue'

/** What the person said, and the assistant's first and last words on it. `turns` has them all, in order. */
export type Exchange = { request: Passage | undefined; closing: Passage | undefined; turns: Passage[] }

/** Of a longer reply, a word may be in it by chance. */
export const SHORT_REPLY = 400
const FEW_WORDS = 40

/** Returns the exchange that a turn is in. "Do that" is one with the proposal before it. A commit or fact stands alone. */
export function exchangeOf(dialogue: Dialogue, turn: Passage): Exchange {
  if (turn.kind !== 'session') return { request: undefined, closing: undefined, turns: [turn] }
  const own = between(dialogue, turn)
  const before = own.request && saysOnlyYes(own.request) ? dialogue.before(own.request) : undefined
  const reply = dialogue.reply(turn)
  const [offer, work] = before
    ? [between(dialogue, before), own]
    : [own, reply && saysOnlyYes(reply) ? between(dialogue, reply) : own]
  return { request: offer.request, closing: work.closing, turns: unique([...offer.turns, ...work.turns]) }
}

function between(dialogue: Dialogue, turn: Passage): Exchange {
  const request = turn.author === 'person' ? turn : dialogue.request(turn)
  const closing = dialogue.closing(turn) ?? (turn === request ? undefined : turn)
  const turns = [request, request && dialogue.next(request), turn, closing].filter(
    (each) => each !== undefined,
  )
  return { request, closing, turns: unique(turns) }
}

export function saysOnlyYes({ author, text }: Passage): boolean {
  return author === 'person' && text.length <= FEW_WORDS && agrees(text)
}

/** Returns whether the assistant acted on what was said. A long reply that touched no file is only talk. */
export function isWork({ closing }: Exchange): boolean {
  return !closing || closing.paths.length > 0 || closing.text.length <= SHORT_REPLY
}

/** Returns whether somebody said this: it is no failure or to-do list. */
export function isSpeech({ kind, part }: Passage): boolean {
  return kind === 'session' && (part === null || part === 'plan')
}

/** Compares turns by when they were said. */
export function inOrder(a: Passage, b: Passage): number {
  return a.at - b.at || a.seq - b.seq
}

export function unique(turns: readonly Passage[]): Passage[] {
  return [...new Map(turns.map((turn) => [turn.seq, turn])).values()]
}
