// An invite code is a prefix, then base-32 digits: its length, its contents and a checksum. It has only letters
// and digits, so whatever a chat app, a mail quote or a shell puts among them can be passed over.

const PREFIX = 'knosinvite'
/** Sums are taken modulo the largest prime that fits, which catches every wrong digit and every swap of two. */
const CHECKSUM = { width: 6, prime: 1_073_741_789 }
/** The length has a check of its own, so that a cut code can be told from a mistyped one. */
const LENGTH_CHECK = { width: 2, prime: 1021 }
const LENGTH_DIGITS = 3
const HEADER_DIGITS = LENGTH_DIGITS + LENGTH_CHECK.width
/** Fewer digits than this after the prefix hold nothing secret, and may well be prose. */
const FEWEST_DIGITS = 24

const GAP = String.raw`(?:\\[nrt]|[^a-z\d]){0,200}`
const START = new RegExp([...PREFIX].join(GAP), 'gi')
const PIECE = new RegExp(String.raw`${GAP}([a-z\d]+)`, 'iy')

/** Where a code is in a text. Only a whole one has `contents`. */
export type FoundCode = { start: number; end: number } & (
  | { state: 'whole'; contents: string }
  | { state: 'cut' | 'mistyped' }
)

type Piece = { digits: string; end: number }

/** Returns the code that carries some base-32 digits. */
export function frameCode(contents: string): string {
  const framed = headerFor(contents.length + CHECKSUM.width) + contents
  return PREFIX + framed + checksumOf(framed)
}

/** Returns each invite code in a text, however it is wrapped, and whole or not. */
export function findInviteCodes(text: string): FoundCode[] {
  if (text.search(START) < 0) return []
  const prefixes = [...text.matchAll(START)]
  return prefixes.flatMap(
    (prefix, index) => codeAfter(text.slice(0, prefixes[index + 1]?.index), prefix) ?? [],
  )
}

/** Returns the text without its invite codes, each of which admits whoever reads it. */
export function withoutInviteCodes(text: string): string {
  return findInviteCodes(text).reduceRight(
    (rest, { start, end }) => `${rest.slice(0, start)}[invite code]${rest.slice(end)}`,
    text,
  )
}

/** Returns whether a text has the start of a code, even with too little after it to be one. */
export function hasCodePrefix(text: string): boolean {
  return text.toLowerCase().includes(PREFIX)
}

function codeAfter(text: string, { 0: prefix, index: start }: RegExpExecArray): FoundCode | undefined {
  const pieces: Piece[] = []
  let digits = ''
  let length: number | undefined
  PIECE.lastIndex = start + prefix.length
  for (let piece = PIECE.exec(text); piece?.[1]; piece = PIECE.exec(text)) {
    pieces.push({ digits: piece[1], end: PIECE.lastIndex })
    digits += piece[1].toLowerCase()
    length ??= lengthIn(digits.slice(0, HEADER_DIGITS))
    if (length !== undefined && digits.length >= length) break
  }
  const framed = digits.slice(0, -CHECKSUM.width)
  if (digits.length === length && digits === framed + checksumOf(framed))
    return { start, end: PIECE.lastIndex, state: 'whole', contents: framed.slice(HEADER_DIGITS) }

  // A damaged code does not say where it ends, so it is taken to run until two plain words in a row.
  const prose = pieces.findIndex((piece, index) => isWord(piece) && isWord(pieces[index + 1]))
  const kept = prose < 0 ? pieces : pieces.slice(0, prose)
  const count = kept.reduce((sum, piece) => sum + piece.digits.length, 0)
  if (count < FEWEST_DIGITS || (length === undefined && prefix.length > PREFIX.length)) return undefined
  const state = length !== undefined && count < length ? 'cut' : 'mistyped'
  return { start, end: (kept.at(-1) as Piece).end, state }
}

function isWord(piece: Piece | undefined): boolean {
  return !piece || /^[a-z]{1,15}$/i.test(piece.digits)
}

function headerFor(length: number): string {
  const digits = length.toString(32).padStart(LENGTH_DIGITS, '0')
  return digits + checksumOf(digits, LENGTH_CHECK)
}

/** Returns how many digits a code has in all, if this is a header. */
function lengthIn(header: string): number | undefined {
  const length = Number.parseInt(header.slice(0, LENGTH_DIGITS), 32)
  return length >= FEWEST_DIGITS && headerFor(length) === header ? HEADER_DIGITS + length : undefined
}

function checksumOf(digits: string, { width, prime }: typeof CHECKSUM = CHECKSUM): string {
  const sum = [...digits].reduce((sum, digit) => (sum * 37 + Number.parseInt(digit, 36)) % prime, 1)
  return sum.toString(32).padStart(width, '0')
}
