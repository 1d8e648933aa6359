import { isUtf8 } from 'node:buffer'
import { readFileSync } from 'node:fs'
import { errorCode } from '../../errors'
import { sniffUtf16 } from '../../text/decode'
import { unicodeEscape } from '../../text/printable'
import { refusal } from './editor'

/** A config as text, and the way back to bytes in the encoding and BOM that it had. */
export type ConfigFile = {
  bytes: Buffer | undefined
  text: string | undefined
  encode: (text: string) => Buffer
}

/** Returns a config file, which may be missing. */
export function readConfig(file: string): ConfigFile {
  let bytes: Buffer
  try {
    bytes = readFileSync(file)
  } catch (error) {
    if (errorCode(error) === 'ENOENT')
      return { bytes: undefined, text: undefined, encode: (text) => Buffer.from(text) }
    throw refusal(
      file,
      `it cannot be read (${errorCode(error)})`,
      'Check its permissions, then run this again.',
    )
  }
  const utf16 = bytes.length % 2 === 0 ? sniffUtf16(bytes) : undefined
  // Latin-1 gives back any bytes unchanged, whatever they were meant as.
  const encoding = utf16 ? 'utf16le' : isUtf8(bytes) ? 'utf8' : 'latin1'
  const inOrder = (buffer: Buffer): Buffer => (utf16 === 'utf16be' ? Buffer.from(buffer).swap16() : buffer)
  const whole = inOrder(bytes).toString(encoding)
  const bom = /^(?:\ufeff|\xef\xbb\xbf)*/.exec(whole)?.[0] ?? ''
  return {
    bytes,
    text: whole.slice(bom.length),
    encode: (text) => inOrder(Buffer.from(bom + (encoding === 'latin1' ? escapeWide(text) : text), encoding)),
  }
}

/** Only a path that knos adds can hold such a character, and that is always inside a string. */
function escapeWide(text: string): string {
  return text.replace(/[\u0100-\uffff]/g, unicodeEscape)
}
