import { blobOf, seesBlob, symbolsNamed, symbolsOfFile } from '../store/code-map'
import type { Fingerprint } from '../store/facts'
import type { Passage } from '../store/passage'
import { chunksOfFile } from '../store/read-passages'
import { namesOf } from '../store/rules'
import type { Scope } from '../store/scope'
import { sha256 } from '../text/sha256'

export type Range = { from: number; to: number }

/** A line that is not blank, trimmed: indenting code or spacing it out does not change it. */
type Line = { number: number; text: string }

/** Code is read from the memory, not the disk, so that a fingerprint tells a reader nothing hidden. */
function linesOf(scope: Scope, path: string): Line[] {
  return chunksOfFile(scope, path)
    .flatMap(({ text, line }) =>
      text.split('\n').map((each, at) => ({ number: (line ?? 1) + at, text: each.trim() })),
    )
    .filter(({ text }) => text !== '')
}

const textOf = (lines: readonly Line[]): string => lines.map(({ text }) => text).join('\n')
const hashOf = (text: string): string => sha256(text).slice(0, 24)
const between = (lines: readonly Line[], { from, to }: Range): Line[] =>
  lines.filter(({ number }) => number >= from && number <= to)

/** Returns the fingerprint of a file or some of its lines, or undefined if the reader sees none of them. */
export function fingerprintFile(scope: Scope, path: string, range?: Range): Fingerprint | undefined {
  const blob = blobOf(scope, path)
  const all = linesOf(scope, path)
  const cited = range ? between(all, range) : all
  if (blob === undefined || cited.length === 0) return undefined
  const text = textOf(cited)
  const hash = hashOf(text)
  if (!range) return { path, blob, hash }
  const size = { lines: cited.length, characters: text.length }
  return { path, blob, hash, span: { ...size, copies: countCopies(all, hash, size) } }
}

/** Returns the fingerprint of a definition. */
export function fingerprintSymbol(scope: Scope, symbol: Passage): Fingerprint {
  const { ref: path, name } = symbol
  return {
    path,
    blob: blobOf(scope, path) ?? '',
    hash: hashSymbol(linesOf(scope, path), symbol),
    symbol: name ?? '',
  }
}

/** The name is left out, so that renaming a symbol does not count as changing it. */
function hashSymbol(lines: readonly Line[], { name, line, endLine }: Passage): string {
  const text = textOf(between(lines, { from: line ?? 1, to: endLine ?? 1 }))
  return hashOf(text.replace(/[\w$]+/g, (word) => (word === name ? '' : word)))
}

/** Counts the runs of lines that have this hash. Only a run of the right length is hashed. */
function countCopies(
  lines: readonly Line[],
  hash: string,
  size: { lines: number; characters: number },
): number {
  let copies = 0
  let characters = -1
  lines.forEach(({ text }, at) => {
    characters += text.length + 1 - ((lines[at - size.lines]?.text.length ?? -1) + 1)
    const start = at + 1 - size.lines
    if (start >= 0 && characters === size.characters && hashOf(textOf(lines.slice(start, at + 1))) === hash)
      copies++
  })
  return copies
}

/** Returns what has become of fingerprinted code, as this reader sees it. Moving it changes nothing. */
export function fateOf(scope: Scope, fingerprint: Fingerprint): 'same' | 'changed' | 'gone' {
  const { path: cited, blob, hash, span, symbol } = fingerprint
  const current = blobOf(scope, cited)
  if (current === blob || (current === undefined && seesBlob(scope, blob))) return 'same'
  const moved = namesOf(scope.memory.db, cited, 'later').filter((path) => blobOf(scope, path) !== undefined)
  const paths = current === undefined ? moved : [cited, ...moved]
  if (symbol !== undefined) return fateOfSymbol(scope, paths, symbol, hash)
  const holds = (lines: Line[]): boolean =>
    span ? countCopies(lines, hash, span) >= span.copies : hashOf(textOf(lines)) === hash
  if (paths.some((path) => holds(linesOf(scope, path)))) return 'same'
  return paths.length > 0 ? 'changed' : 'gone'
}

function fateOfSymbol(
  scope: Scope,
  paths: string[],
  name: string,
  hash: string,
): 'same' | 'changed' | 'gone' {
  const files = new Map<string, Line[]>()
  const matches = (symbol: Passage): boolean => {
    const lines = files.get(symbol.ref) ?? linesOf(scope, symbol.ref)
    files.set(symbol.ref, lines)
    return hashSymbol(lines, symbol) === hash
  }
  const neighbours = paths.flatMap((path) => symbolsOfFile(scope, path))
  const namesakes = neighbours.filter((symbol) => symbol.name === name)
  if (namesakes.length > 0) return namesakes.some(matches) ? 'same' : 'changed'
  return neighbours.some(matches) || symbolsNamed(scope, name).some(matches) ? 'same' : 'gone'
}
