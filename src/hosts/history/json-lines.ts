import { closeSync, openSync, readSync } from 'node:fs'
import { Decompress } from 'fzstd'
import { decodeBytes, type Encoding, sniffUtf16 } from '../../text/decode'
import { type Json, parseObject } from '../json'
import { RecordBuffer } from './record-buffer'

/** Even, so that no UTF-16 unit straddles two chunks. */
const CHUNK_BYTES = 128 * 1024
/** Small, because a few compressed bytes can stand for a great many. */
const COMPRESSED_CHUNK_BYTES = 2048
const NEWLINES = { utf16le: Buffer.from([10, 0]), utf16be: Buffer.from([0, 10]) }

export type Line = {
  records: Json[]
  broken: boolean
  /** The offset of the next line. */
  end: number
}

/** Yields the lines of a JSON Lines file from an offset. A half-written last line is left for next time. */
export function* jsonLines(file: string, offset: number): Generator<Line> {
  const utf16 = sniffUtf16(bytesAt(file, 0, 256))
  let position = offset
  let unfinished: RecordBuffer | undefined
  for (const chunk of file.endsWith('.zst') ? decompressed(file, offset) : chunks(file, offset)) {
    let start = 0
    for (let end = lineEnd(chunk, 0, utf16); end >= 0; end = lineEnd(chunk, start, utf16)) {
      const rest = chunk.subarray(start, end)
      unfinished?.add(rest)
      yield { ...parseLine(unfinished ? unfinished.bytes() : rest, utf16), end: position + end }
      unfinished = undefined
      start = end
    }
    if (start < chunk.length) {
      unfinished ??= new RecordBuffer()
      unfinished.add(chunk.subarray(start))
    }
    position += chunk.length
  }
  const last = unfinished && parseLine(unfinished.bytes(), utf16)
  if (last && !last.broken) yield { ...last, end: position }
}

/** Returns the one object that a JSON file holds, or undefined if it is broken or too long. */
export function jsonDocument(file: string): Json | undefined {
  const record = new RecordBuffer()
  for (const chunk of chunks(file, 0)) record.add(chunk)
  const bytes = record.bytes()
  return bytes && parseObject(decodeBytes(bytes))
}

/** Returns up to `length` bytes of a file. */
export function bytesAt(file: string, offset: number, length: number): Buffer {
  const [bytes = Buffer.alloc(0)] = chunks(file, offset, length)
  return bytes
}

/** Each chunk overwrites the one before. */
function* chunks(file: string, offset: number, size = CHUNK_BYTES): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(size)
  const descriptor = openSync(file, 'r')
  try {
    for (let position = offset; ; ) {
      const length = readSync(descriptor, buffer, 0, size, position)
      if (length === 0) return
      position += length
      yield buffer.subarray(0, length)
    }
  } finally {
    closeSync(descriptor)
  }
}

function* decompressed(file: string, offset: number): Generator<Buffer> {
  const ready: Buffer[] = []
  let position = 0
  const stream = new Decompress((block) => {
    if (position + block.length > offset)
      ready.push(Buffer.from(block.subarray(Math.max(0, offset - position))))
    position += block.length
  })
  for (const chunk of chunks(file, 0, COMPRESSED_CHUNK_BYTES)) {
    stream.push(Uint8Array.from(chunk))
    yield* ready.splice(0)
  }
}

/** Returns the offset just past the next newline, or -1. */
function lineEnd(chunk: Buffer, start: number, utf16?: keyof typeof NEWLINES): number {
  let at = chunk.indexOf(utf16 ? NEWLINES[utf16] : 10, start)
  while (utf16 && at % 2 === 1) at = chunk.indexOf(NEWLINES[utf16], at + 1)
  return at < 0 ? -1 : at + (utf16 ? 2 : 1)
}

function parseLine(bytes: Buffer | undefined, encoding?: Encoding): Omit<Line, 'end'> {
  if (!bytes) return { records: [], broken: true }
  let text = decodeBytes(bytes, encoding).trim()
  const whole = parseObject(text)
  if (whole) return { records: [whole], broken: false }
  // A host that died mid-write glues its next record to the stump, so look for whole ones from the end.
  const records: Json[] = []
  while (text.endsWith('}')) {
    const start = lastObjectStart(text)
    const record = parseObject(text.slice(start))
    if (!record) break
    records.push(record)
    text = text.slice(0, start).trimEnd()
  }
  return { records: records.reverse(), broken: text !== '' }
}

function lastObjectStart(text: string): number {
  let depth = 0
  let quoted = false
  for (let at = text.length - 1; at > 0; at--) {
    if (text[at] === '"') {
      let slashes = 0
      while (text[at - 1 - slashes] === '\\') slashes++
      if (slashes % 2 === 0) quoted = !quoted
    } else if (!quoted && text[at] === '}') depth++
    else if (!quoted && text[at] === '{' && --depth === 0) return at
  }
  return 0
}
