import { printableLine } from '../text/printable'

/**
 * Returns a text on one line, within `length` characters. A long one loses its middle: a reply opens
 * with what was done and closes with what is left, and a request often ends with its point.
 */
export function excerpt(text: string, length: number): string {
  const line = printableLine(text, Infinity)
  if (line.length <= length) return line
  const start = line.slice(0, Math.floor(length * 0.55))
  const head = /^.{20,}[.!?:](?= )/.exec(start)?.[0] ?? /^.+(?= )/.exec(start)?.[0] ?? start
  const end = line.slice(head.length - length + 3)
  const tail = /[.!?] (.{20,})$/.exec(end)?.[1] ?? / (.+)$/.exec(end)?.[1] ?? end
  return `${head} … ${tail}`.toWellFormed()
}
