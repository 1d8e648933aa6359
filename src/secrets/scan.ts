// Twenty patterns that each read a whole text are slow. So one reading notes where a match of each could start,
// by its first three characters, and the pattern is tried only there.

/** A pattern whose matches start in a few known ways. */
export type Lead = { pattern: RegExp; bit: number }

/** An offset, with a bit for each lead that may start there. */
type Place = { at: number; bits: number }

/** A text, its UTF-16 code units, and the places where a lead may start. */
export type Scan = { text: string; units: Uint16Array; places: Place[] }

const WIDTH = 3
const CODES = 64
const ANY_CODE = Array.from({ length: CODES }, (_, code) => code)
/** Both cases of a letter share a code. So do some other characters, which costs only a failed try. */
const CODE_OF = Buffer.alloc(2 ** 16, Uint8Array.from(ANY_CODE.slice(32)))
for (let unit = 0; unit < 128; unit++) CODE_OF[unit] = unit < 64 ? unit : unit & 31

/** For the codes of three characters, a bit for each lead that may start so. */
const LEADS_BY_START = new Int32Array(CODES ** WIDTH)
let leadCount = 0

/**
 * Returns a lead for a sticky pattern, every match of which starts with one of `starts` in some letter case.
 * A start may itself be a pattern: its characters and classes count, up to a group or an optional one.
 */
export function lead(starts: readonly string[], pattern: RegExp): Lead {
  if (leadCount === 32) throw new RangeError('There is no bit left for another lead.')
  const bit = 1 << leadCount++
  for (const start of starts) {
    const chars = start.match(/(?:\[[^\]]+\]|[^([])(?!\?)/gy) ?? []
    let keys = [0]
    for (let at = 0; at < WIDTH; at++) {
      const codes = codesOf(chars[at])
      keys = keys.flatMap((key) => codes.map((code) => key * CODES + code))
    }
    for (const key of keys) LEADS_BY_START[key] = (LEADS_BY_START[key] as number) | bit
  }
  return { pattern, bit }
}

function codesOf(charOrClass: string | undefined): number[] {
  if (charOrClass === undefined) return ANY_CODE
  const chars = charOrClass.length > 1 ? charOrClass.slice(1, -1) : charOrClass
  return [...new Set([...chars, ...chars.toUpperCase()].map((char) => CODE_OF[char.charCodeAt(0)] as number))]
}

/** Returns where in a text each lead may start. */
export function scanText(text: string): Scan {
  // A loop reads an array several times faster than a string. The spaces let a short start end the text.
  const units = new Uint16Array(text.length + WIDTH - 1).fill(32, text.length)
  Buffer.from(units.buffer).write(text, 'utf16le')
  return { text, units, places: placesIn(units, CODE_OF, LEADS_BY_START) }
}

function placesIn(units: Uint16Array, codes: Uint8Array, leads: Int32Array): Place[] {
  const places: Place[] = []
  const mask = leads.length - 1
  for (let at = 0, key = 0; at < units.length; at++) {
    key = ((key << 6) | (codes[units[at] as number] as number)) & mask
    const bits = leads[key] as number
    if (bits !== 0 && at >= WIDTH - 1) places.push({ at: at - WIDTH + 1, bits })
  }
  return places
}

/** Returns the matches that a global search for the lead would find. */
export function matchesIn({ text, places }: Scan, { pattern, bit }: Lead): RegExpExecArray[] {
  const matches: RegExpExecArray[] = []
  let end = 0
  for (const place of places) {
    if ((place.bits & bit) === 0 || place.at < end) continue
    pattern.lastIndex = place.at
    const match = pattern.exec(text)
    if (!match) continue
    matches.push(match)
    end = pattern.lastIndex
  }
  return matches
}
