import type { Json } from '../json'
import { jsonLines } from './json-lines'

/** How many lines are kept at hand, and how long each may be. Any other is read again. */
const KEPT_LINES = 64
const KEPT_BYTES = 64 * 1024
/** A call that was interrupted never gets a result. */
const OPEN_CALLS = 100

/** Lets a record find an earlier one by its offset, which a cursor can hold without holding its words. */
export type LookBack = {
  /** Returns the offset of the line that is being read. */
  here(): number
  recordsAt(offset: number | undefined): Json[]
}

/** The offsets of the tool calls that await a result, by id. */
export type OpenCalls = [id: string, offset: number][]

/** Returns a look back through a file, and the function that tells it of each line as it is read. */
export function lookBackIn(
  file: string,
): LookBack & { pass(records: Json[], start: number, end: number): void } {
  const kept = new Map<number, Json[]>()
  let current = { records: [] as Json[], start: 0, end: 0 }
  return {
    pass(records, start, end): void {
      current = { records, start, end }
    },
    here(): number {
      const { records, start, end } = current
      if (end - start <= KEPT_BYTES) kept.set(start, records)
      if (kept.size > KEPT_LINES) kept.delete(kept.keys().next().value ?? 0)
      return start
    },
    recordsAt(offset): Json[] {
      if (offset === undefined) return []
      const known = kept.get(offset)
      if (known) return known
      const [line] = jsonLines(file, offset)
      return line?.records ?? []
    },
  }
}

/** Notes that the line at this offset makes a call. */
export function openCall(calls: OpenCalls, id: string, offset: number): void {
  if (calls.push([id, offset]) > OPEN_CALLS) calls.shift()
}

/** Returns the offset of the line that made a call, which is then no longer open. */
export function closeCall(calls: OpenCalls, id: string): number | undefined {
  const index = calls.findLastIndex(([open]) => open === id)
  return index < 0 ? undefined : calls.splice(index, 1)[0]?.[1]
}
