import { oneLine } from './phrases'

const ESCAPE_SEQUENCE =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes
  /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|(?:\x1b[\]PX^_]|[\x90\x9d])[^\x07\x1b\x9c\n]*(?:\x07|\x1b\\|\x9c)/g
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes
const CONTROL = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g

/** Returns the text without anything that could drive a terminal or reorder what it shows. */
export function printable(text: string): string {
  return text.replace(ESCAPE_SEQUENCE, '').replace(CONTROL, '')
}

/** Returns text from elsewhere as it may be quoted in a sentence: printable, on one line, and cut to `length`. */
export function printableLine(text: string, length: number): string {
  return oneLine(printable(text), length)
}

/** Returns a copy of JSON-like data with every string made printable. */
export function printableData<Data>(data: Data): Data {
  return JSON.parse(JSON.stringify(data), (_, value: unknown) =>
    typeof value === 'string' ? printable(value) : value,
  )
}

/** Returns indented JSON that keeps every character, with those that could drive a terminal escaped. */
export function printableJson(data: unknown): string {
  return JSON.stringify(data, null, 2).replace(CONTROL, unicodeEscape)
}

/** Returns one UTF-16 unit as JSON and TOML escape it. */
export function unicodeEscape(char: string): string {
  return `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`
}
