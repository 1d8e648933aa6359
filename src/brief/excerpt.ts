import { oneLine } from '../text/phrases'
import { printable, printableLine } from '../text/printable'
import { saysUnfinished } from './signs'

const GAP = ' … '
/** The part of the room that goes to a text's opening. */
const HEAD = 0.5

/**
 * Returns a text on one line, within `length` characters. A long one keeps its opening, any sentence that
 * says what is left to do, and its end, which is where a reply sums up and a request makes its point.
 */
export function excerpt(text: string, length: number): string {
  const whole = printableLine(text, Infinity)
  if (whole.length <= length) return whole
  const sentences = printable(text)
    .split(/\n+|(?<=[^\d\s][.!?]) +/)
    .map((sentence) => oneLine(sentence, Math.floor(length * 0.6)))
    .filter(Boolean)
  if (sentences.length === 1) return oneLine(whole, length)

  const kept = new Set<number>()
  let room = length
  const keep = (at: number): boolean => {
    const cost = kept.has(at) ? 0 : (sentences[at]?.length ?? Infinity) + GAP.length
    if (cost > room) return false
    room -= cost
    kept.add(at)
    return true
  }
  keep(0)
  // "Still to do:" is followed by its list.
  for (const [at, sentence] of [...sentences.entries()].reverse())
    if (saysUnfinished(sentence) && keep(at) && /^#|:\**$|\*\*$/.test(sentence)) keep(at + 1) && keep(at + 2)
  for (let at = 1; room - (sentences[at]?.length ?? 0) > length * (1 - HEAD) && keep(at); ) at++
  for (let at = sentences.length - 1; keep(at); ) at--
  for (let at = 1; keep(at); ) at++
  const parts = sentences.map((sentence, at) =>
    kept.has(at) ? sentence : kept.has(at - 1) ? GAP.trim() : '',
  )
  return parts.filter(Boolean).join(' ').replaceAll('… …', '…')
}

/** Returns a failed command and its error on one line. A long command must leave room for the error. */
export function failureLine(text: string, length: number): string {
  const [command = '', ...error] = text.split('\n')
  return printableLine(`${oneLine(command, Math.floor(length * 0.4))} → ${error.join(' ')}`, length)
}
