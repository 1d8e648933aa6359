/** A run of the characters that keys are made of, and its offset. */
export type LongWord = { word: string; offset: number }

const IN_KEY = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[\w.~+/=:-]/.test(String.fromCharCode(code))),
)

/** Returns the runs of at least `shortest` characters. It looks ahead and reads backwards, so most text is skipped. */
export function findLongWords(text: string, shortest: number): LongWord[] {
  const inKey = (at: number): boolean => at < text.length && IN_KEY[Math.min(text.charCodeAt(at), 127)] === 1
  const words: LongWord[] = []
  for (let offset = 0; offset + shortest <= text.length; ) {
    let at = offset + shortest - 1
    while (at >= offset && inKey(at)) at--
    if (at < offset) {
      for (at = offset + shortest; inKey(at); ) at++
      words.push({ word: text.slice(offset, at), offset })
    }
    offset = at + 1
  }
  return words
}
