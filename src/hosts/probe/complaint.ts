import { stripVTControlCharacters } from 'node:util'
import { oneLine } from '../../text/phrases'

/** Longer than a host waits, so that a busy machine is not taken for a broken one. */
export const PROBE_TIMEOUT_MS = 20_000

/** Returns the line of a failed program's output that says why. Node prints the failing source first. */
export function complaintIn(output: string): string {
  const plain = stripVTControlCharacters(output).trim()
  return oneLine(/^\w*Error\b.*/m.exec(plain)?.[0] ?? plain, 200)
}
