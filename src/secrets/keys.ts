import type { LongWord } from './long-words'
import { matchesOf, type Span } from './span'
import { isPlaceholder } from './values'

const PEM_BEGIN = /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g
const PEM_END = /-----END [A-Z\d ]{0,30}-----/
const LONGEST_PEM = 16_384
const BASE64_LINE = /[A-Za-z\d+/]{40}[A-Za-z\d+/=]*/g

/** Returns each PEM or PGP private key as one span, also when it is encrypted, quoted in code or cut short. */
export function findPemKeys(text: string): Span[] {
  const headers = matchesOf(PEM_BEGIN, text)
  return headers.flatMap(({ index: start }, position) => {
    const rest = text.slice(start, Math.min(start + LONGEST_PEM, headers[position + 1]?.index ?? text.length))
    const footer = PEM_END.exec(rest)
    const block = footer ? rest.slice(0, footer.index + footer[0].length) : rest
    const lines = matchesOf(BASE64_LINE, block).filter(([line]) => new Set(line).size > 8)
    const last = lines.at(-1)
    // Code that only mentions the header has no key material right after it.
    if (!last || (lines[0]?.index ?? 0) > 300) return []
    return [
      { start, end: start + (footer ? block.length : last.index + last[0].length), rule: 'private-key' },
    ]
  })
}

const WORD_OF_32_BYTES = /\b(?:0x)?[\da-fA-F]{64}\b/g
const LABEL =
  /(priv(?:ate)?[_ -]?key|secret|(?<![a-z])(?:pk|priv|key)(?![a-z])|signer|deployer|wallet|accounts)|hash|(?<![a-z])(?:tx|txn|id|sig|pub)(?![a-z])|transaction|sha-?\d|digest|checksum|public[_ -]?key|topic|salt|slot|role|root|block|commit|signature|receipt|storage[_ -]?key|cache[_ -]?key/g
const LABEL_REACH = 80

/** Returns EVM private keys. One looks just like a hash, so the nearest label before it decides. */
export function findEvmKeys(text: string, longWords: readonly LongWord[]): Span[] {
  const spans: Span[] = []

  let previous: { end: number; isKey: boolean } | undefined
  const words = longWords
    .filter(({ word }) => word.length >= 64)
    .flatMap(({ word, offset }) =>
      matchesOf(WORD_OF_32_BYTES, word).map(({ 0: hex, index }) => ({ hex, start: offset + index })),
    )
  for (const { hex, start } of words) {
    const from = Math.max(previous?.end ?? 0, start - LABEL_REACH)
    const before = text.slice(from, start)
    const continuesList = previous?.end === from && /^[\s"'`,]*$/.test(before)
    const isKey = continuesList ? previous?.isKey === true : labelsKey(before)
    previous = { end: start + hex.length, isKey }
    if (isKey && !isPlaceholder(hex.slice(2)))
      spans.push({ start, end: previous.end, rule: 'evm-private-key' })
  }
  return spans
}

function labelsKey(before: string): boolean {
  const words = before.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase()
  const label = matchesOf(LABEL, words).at(-1)
  if (!label?.[1]) return false
  // "The deployer sent 0x…" is about a transaction; `deployer = 0x…` is about a key.
  const rest = words.slice(label.index + label[0].length)
  return /priv|key|pk|secret/.test(label[1]) || /^[^a-z]*$/.test(rest)
}
