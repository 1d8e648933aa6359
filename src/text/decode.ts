import { isUtf8 } from 'node:buffer'

export type Encoding = 'utf8' | 'utf16le' | 'utf16be' | 'latin1'

const SNIFFED_BYTES = 8000
/** Windows-1252 at 0x80 to 0x9f, where Latin-1 proper has only control codes. */
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ'

/** Returns the byte order of UTF-16 text, with or without a BOM, or undefined for other bytes. */
export function sniffUtf16(bytes: Buffer): 'utf16le' | 'utf16be' | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf16le'
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf16be'
  const head = bytes.subarray(0, SNIFFED_BYTES)
  if (head.length < 4 || !head.includes(0)) return undefined
  const isAscii = (unit: number): boolean => (unit >= 0x20 && unit < 0x7f) || (unit >= 9 && unit <= 13)
  const units = head.length >> 1
  let little = 0
  let big = 0
  for (let at = 0; at < units * 2; at += 2) {
    if (isAscii(head.readUInt16LE(at))) little++
    if (isAscii(head.readUInt16BE(at))) big++
  }
  if (little > units * 0.7) return 'utf16le'
  return big > units * 0.7 ? 'utf16be' : undefined
}

/** Returns the encoding that the bytes were most likely saved in. */
function detectEncoding(bytes: Buffer): Encoding {
  return sniffUtf16(bytes) ?? (isUtf8(bytes) || isMostlyUtf8(bytes) ? 'utf8' : 'latin1')
}

/** One stray byte should not garble every accent in a UTF-8 file. */
function isMostlyUtf8(bytes: Buffer): boolean {
  const wide = bytes.toString('utf8').match(/[^\0-\x7f]/g) ?? []
  return wide.filter((char) => char === '\ufffd').length * 2 < wide.length
}

/** Returns the bytes as text with any BOM removed and line ends as they were. */
export function decodeBytes(bytes: Buffer, encoding: Encoding = detectEncoding(bytes)): string {
  return decodeAs(bytes, encoding).replace(/^\ufeff+/, '')
}

function decodeAs(bytes: Buffer, encoding: Encoding): string {
  if (encoding === 'utf16be')
    return Buffer.from(bytes.subarray(0, bytes.length & ~1))
      .swap16()
      .toString('utf16le')
  const text = bytes.toString(encoding)
  if (encoding !== 'latin1') return text
  return text.replace(/[\x80-\x9f]/g, (char) => WINDOWS_1252.charAt(char.charCodeAt(0) - 0x80))
}

/** Returns a file's text with `\n` line ends, however it was saved, or undefined if it is binary. */
export function decodeText(bytes: Buffer): string | undefined {
  const text = decodeBytes(bytes)
  if (text.slice(0, SNIFFED_BYTES).includes('\0')) return undefined
  // A lone CR ends a line only in a file that has no other line end; git and editors count the same way.
  return text.includes('\n') ? text.replace(/\r+\n/g, '\n') : text.replaceAll('\r', '\n')
}

/** Returns the text in the named encoding, or else in Unicode. Where that would take a guess, returns undefined. */
export function decodeExactly(bytes: Buffer, encoding?: string): string | undefined {
  const label = encoding ?? sniffUtf16(bytes)?.replace('utf', 'utf-') ?? 'utf-8'
  try {
    const decoder = new TextDecoder(label, { fatal: true })
    // Given all at once, some versions of Node read Windows-1252 as Latin-1.
    return decoder.decode(bytes, { stream: true }) + decoder.decode()
  } catch {
    return undefined
  }
}

/** Returns the text of bytes that are not valid Unicode, and the encoding guessed, unless a guess would garble it. */
export function decodeByGuess(bytes: Buffer): { text: string; encoding: string } | undefined {
  const guess = detectEncoding(bytes)
  if (guess === 'latin1' && !looksWestern(bytes)) return undefined
  const encoding = guess === 'latin1' ? 'windows-1252' : guess.replace('utf', 'utf-')
  return { text: decodeBytes(bytes, guess), encoding }
}

/** Accents and curly quotes stand among ASCII letters. Other scripts come as runs of differing high bytes. */
function looksWestern(bytes: Buffer): boolean {
  const runs = bytes.toString('latin1').match(/[\x80-\xff]+/g) ?? []
  const foreign = runs.filter((run) => new Set(run).size > 2)
  return foreign.join('').length * 2 <= runs.join('').length
}
