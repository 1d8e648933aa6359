import { LIMITS } from '../limits'

/** Whole lines of a text: their numbers from 1, and their offsets. */
export type Piece = { line: number; endLine: number; start: number; end: number }

export type SplitOptions = {
  /** Prose breaks at its headings; code between top-level blocks. */
  prose: boolean
  /** Lines to leave out, such as purged ones. */
  omit?: ((line: string) => boolean) | undefined
}

const CHUNK_CHARACTERS = 2000
const CHUNK_LINES = 60
/** A chunk of code is at least this long before a blank line may end it. */
const SMALLEST_CODE_CHUNK = 700
const MESSAGE_PIECE_CHARACTERS = 6000

/** Returns the chunks of a file, in order. Each of its non-blank lines is in one, unless omitted or overlong. */
export function splitFile(text: string, { prose, omit }: SplitOptions): Piece[] {
  const lines = text.split('\n')
  const startsPart = prose ? headingFinder(lines) : blockFinder(lines)
  const pieces: Piece[] = []
  let open: Piece | undefined
  let hasBody = false
  let start = 0
  lines.forEach((line, index) => {
    const end = start + line.length
    const isBlank = !line.trim()
    const isStart = startsPart(index)
    const size = open ? end - open.start : 0
    const isFull = size > CHUNK_CHARACTERS || (open !== undefined && index - open.line >= CHUNK_LINES)
    const isParagraph = size > CHUNK_CHARACTERS * 0.7 && !lines[index - 1]?.trim()
    const breaks = isFull || isParagraph || (isStart && (prose ? hasBody : size > SMALLEST_CODE_CHUNK))
    if (line.length > LIMITS.lineCharacters || omit?.(line)) open = undefined
    else if (!isBlank) {
      if (open && !breaks) Object.assign(open, { endLine: index + 1, end })
      else {
        open = { line: index + 1, endLine: index + 1, start, end }
        pieces.push(open)
        hasBody = false
      }
      // A heading with nothing under it yet stays with the next one.
      hasBody ||= !isStart && !isUnderline(line)
    }
    start = end + 1
  })
  return pieces
}

/** Returns the pieces of a commit message or turn: the whole of it, unless it is very long. */
export function splitMessage(text: string): Pick<Piece, 'start' | 'end'>[] {
  const pieces: Pick<Piece, 'start' | 'end'>[] = []
  const length = Math.min(text.length, LIMITS.messageCharacters)
  for (let start = 0; start < length; ) {
    let end = Math.min(start + MESSAGE_PIECE_CHARACTERS, length)
    if (end < text.length) {
      const half = start + MESSAGE_PIECE_CHARACTERS / 2
      const tail = text.slice(half, end)
      const gap = ['\n\n', '\n', ' '].map((separator) => tail.lastIndexOf(separator)).find((at) => at >= 0)
      if (gap !== undefined) end = half + gap + 1
      else if (/[\ud800-\udbff]$/.test(tail)) end--
    }
    if (text.slice(start, end).trim()) pieces.push({ start, end })
    start = end
  }
  return pieces
}

function isUnderline(line: string): boolean {
  return /^(={3,}|-{3,}|~{4,})\s*$/.test(line)
}

/** The returned function must see every line in order, to keep track of code fences. */
function headingFinder(lines: readonly string[]): (index: number) => boolean {
  let fenced = false
  return (index) => {
    const line = lines[index] ?? ''
    if (/^\s*(```|~~~(?!~))/.test(line)) fenced = !fenced
    return (
      !fenced &&
      (/^(#{1,6}|={1,6}) \S/.test(line) || (/^\w/.test(line) && isUnderline(lines[index + 1] ?? '')))
    )
  }
}

function blockFinder(lines: readonly string[]): (index: number) => boolean {
  return (index) => /^[^\s})\]]/.test(lines[index] ?? '') && !lines[index - 1]?.trim()
}
