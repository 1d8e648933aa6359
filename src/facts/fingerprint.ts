import { blobOf, seesBlob, symbolsNamed, symbolsOfFile } from '../store/memory/code-map'
import type { Fingerprint, StoredEvidence } from '../store/memory/facts'
import { isLeftOut } from '../store/memory/gaps'
import type { Passage } from '../store/memory/passage'
import { chunksOfFile } from '../store/memory/read-passages'
import { namesOf } from '../store/memory/renames'
import type { Scope } from '../store/memory/scope'
import { sha256 } from '../text/sha256'
import { symbolRef } from './definitions'

export type Range = { from: number; to: number }

type Fate = 'same' | 'changed' | 'gone'

/** The most that one decorator is taken to span. */
const DECORATOR_LINES = 30

/** A line that is not blank, trimmed: indenting code or spacing it out does not change it. */
export type Line = { number: number; text: string }

/** Code is read from the memory, not the disk, so that a fingerprint tells a reader nothing hidden. */
export function linesOf(scope: Scope, path: string): Line[] {
  return chunksOfFile(scope, path).flatMap(({ text, line }) => toLines(text, line ?? 1))
}

export function toLines(text: string, first: number = 1): Line[] {
  return text
    .split('\n')
    .map((each, at) => ({ number: first + at, text: each.trim() }))
    .filter((line) => line.text !== '')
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
  return { path, blob, hash, span: { ...size, copies: copiesOf(all, hash, size).length } }
}

/** Returns the fingerprint of a definition. */
export function fingerprintSymbol(scope: Scope, symbol: Passage): Fingerprint {
  const { ref: path, name, container } = symbol
  const all = definitionsIn(scope, path)
  const hash = all.find((each) => each.name === name && each.container === container)?.hash ?? hashOf('')
  const lookAlikes = all.filter((each) => each.hash === hash).length - 1
  return {
    path,
    blob: blobOf(scope, path) ?? '',
    hash,
    symbol: name ?? '',
    ...(lookAlikes > 0 && { lookAlikes }),
  }
}

type Definition = Pick<Passage, 'name' | 'container'> & { hash: string }

/** Overloads count as one definition. Its name is left out, so that renaming it does not count as changing it. */
function definitionsIn(scope: Scope, path: string): Definition[] {
  const lines = linesOf(scope, path)
  const texts = new Map<string, Omit<Definition, 'hash'> & { parts: string[] }>()
  for (const { name, container, line, endLine } of symbolsOfFile(scope, path)) {
    const key = `${container} ${name}`
    const definition = texts.get(key) ?? { name, container, parts: [] }
    const own = lines.slice(
      withDecorators(lines, indexOfLine(lines, line ?? 1)),
      indexOfLine(lines, (endLine ?? 1) + 1),
    )
    definition.parts.push(textOf(own).replace(/[\w$]+/g, (word) => (word === name ? '' : word)))
    texts.set(key, definition)
  }
  return [...texts.values()].map(({ parts, ...names }) => ({ ...names, hash: hashOf(parts.join('\n')) }))
}

/** Returns the index of the first line with this number or a later one. */
function indexOfLine(lines: readonly Line[], number: number): number {
  let [low, high] = [0, lines.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if ((lines[middle] as Line).number < number) low = middle + 1
    else high = middle
  }
  return low
}

/** Returns the index of the first decorator or attribute above a definition: `@login_required` is part of it. */
function withDecorators(lines: readonly Line[], start: number): number {
  let first = start
  let unopened = 0
  for (let at = start - 1; at >= Math.max(0, first - DECORATOR_LINES); at--) {
    const { text } = lines[at] as Line
    if (unopened === 0 && !/[)\]]$|^@[\w.]+$/.test(text)) break
    unopened += text.replace(/[^)\]]/g, '').length - text.replace(/[^([]/g, '').length
    if (unopened > 0) continue
    if (unopened < 0 || !/^(?:@|#?\[)\w/.test(text)) break
    first = at
  }
  return first
}

/** Returns the runs of lines that have this hash. Only a run of the right length is hashed. */
export function copiesOf(
  lines: readonly Line[],
  hash: string,
  size: { lines: number; characters: number },
): Range[] {
  const copies: Range[] = []
  let characters = -1
  lines.forEach(({ text, number }, at) => {
    characters += text.length + 1 - ((lines[at - size.lines]?.text.length ?? -1) + 1)
    const start = at + 1 - size.lines
    if (start >= 0 && characters === size.characters && hashOf(textOf(lines.slice(start, at + 1))) === hash)
      copies.push({ from: (lines[start] as Line).number, to: number })
  })
  return copies
}

/** Returns what has become of fingerprinted code, as this reader sees it. Moving it changes nothing. */
export function fateOf(scope: Scope, { ref, fingerprint }: StoredEvidence): Fate {
  if (!fingerprint) return 'same'
  const { path: cited, blob, hash, span, symbol } = fingerprint
  const current = blobOf(scope, cited)
  if (current === blob || (current === undefined && seesBlob(scope, blob))) return 'same'
  if (current === undefined && isLeftOut(scope, cited)) return 'same'
  const moved = namesOf(scope, cited, 'later').filter((path) => blobOf(scope, path) !== undefined)
  const paths = current === undefined ? moved : [cited, ...moved]
  if (symbol !== undefined) return fateOfSymbol(scope, paths, ref, fingerprint)
  const holds = (lines: Line[]): boolean =>
    span ? copiesOf(lines, hash, span).length >= span.copies : hashOf(textOf(lines)) === hash
  if (paths.some((path) => holds(linesOf(scope, path)))) return 'same'
  return paths.length > 0 ? 'changed' : 'gone'
}

function fateOfSymbol(scope: Scope, paths: string[], ref: string, fingerprint: Fingerprint): Fate {
  const { path, symbol, hash, lookAlikes = 0 } = fingerprint
  const matches = (definition: Definition): boolean => definition.hash === hash
  const neighbours = paths.flatMap((each) => definitionsIn(scope, each))
  const namesakes = neighbours.filter(({ name }) => name === symbol)
  const cited = namesakes.filter(
    ({ container }) => symbolRef({ ref: path, container, name: symbol ?? '' }) === ref,
  )
  if (cited.length > 0) return cited.some(matches) ? 'same' : 'changed'
  // It has a new name only if there is one more of its kind than the others that were there already.
  if (neighbours.filter(matches).length > lookAlikes) return 'same'
  const elsewhere = new Set(symbolsNamed(scope, symbol ?? '').map(({ ref }) => ref))
  const hasMoved = [...elsewhere].some(
    (file) =>
      !paths.includes(file) &&
      definitionsIn(scope, file).some((each) => each.name === symbol && matches(each)),
  )
  return hasMoved ? 'same' : 'gone'
}
