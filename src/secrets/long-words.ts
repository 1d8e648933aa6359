import type { Scan } from './scan'

/** A run of the characters that keys are made of, and its offset. */
export type LongWord = { word: string; offset: number }

/** No service issues a shorter key. */
const SHORTEST = 20
const IN_KEY = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[\w.~+/=:-]/.test(String.fromCharCode(code))),
)

/** Returns the runs that could hold a key. It looks ahead and reads backwards, so most text is skipped. */
export function findLongWords({ text, units }: Scan): LongWord[] {
  const inKey = (at: number): boolean => IN_KEY[Math.min(units[at] as number, 127)] === 1
  const words: LongWord[] = []
  for (let offset = 0; offset + SHORTEST <= text.length; ) {
    let at = offset + SHORTEST - 1
    while (at >= offset && inKey(at)) at--
    if (at < offset) {
      for (at = offset + SHORTEST; inKey(at); ) at++
      words.push({ word: text.slice(offset, at), offset })
    }
    offset = at + 1
  }
  return words
}
