import type { View } from '../../access/view'
import { errorCode } from '../../errors'
import { symbolsOfFile } from '../../store/memory/code-map'
import type { Passage } from '../../store/memory/passage'
import { chunksOfFile } from '../../store/memory/read-passages'
import { namesOf } from '../../store/memory/renames'
import type { Scope } from '../../store/memory/scope'
import { tokensOf } from '../../text/words'
import type { Lines } from '../look-up'
import { isStockMerge, latestCommits } from './commits'

/** Some lines of a file, and the definition that they are or are in. */
export type Span = { path: string; from: number; to: number; symbol?: Passage | undefined }

/** The commits behind some lines. Unless `isExact`, git could not be asked, and they are those of the file. */
export type LineHistory = { commits: Passage[]; isExact: boolean }

const COMMENT = /^\s*(?:\/?\*|\/\/|#|@|"""|$)/
const FILE_COMMITS_READ = 100

export function spanOf(symbol: Passage): Span {
  return { path: symbol.ref, from: symbol.line ?? 1, to: symbol.endLine ?? 1, symbol }
}

/** Returns the visible part of a range of lines, with the innermost definition that holds it or that it documents. */
export function spanAt(scope: Scope, path: string, { from, to = from }: Lines): Span | undefined {
  const text = linesOf(scope, path)
  if (text[from - 1] === undefined && text[from] === undefined) return undefined
  const last = Math.min(to, text.length)
  const symbols = symbolsOfFile(scope, path)
  const documented = symbols.find(({ line }) => (line ?? 1) > last)
  const isItsComment =
    documented && text.slice(from - 1, (documented.line ?? 1) - 1).every((line) => COMMENT.test(line))
  const holding = symbols.findLast(({ line, endLine }) => (line ?? 1) <= from && last <= (endLine ?? 1))
  return { path, from, to: last, symbol: isItsComment ? documented : holding }
}

/** Returns the visible commits that changed some lines, newest first. */
export async function historyOf(view: View, span: Span, count: number): Promise<LineHistory> {
  const { scope, commitsOnLines } = view
  const { path, from, to } = span
  const text = linesOf(scope, path)
  const lines = Array.from({ length: to - from + 1 }, (_, at) => text[from - 1 + at] ?? '')
  if (!commitsOnLines) return fromTheStore(scope, span, count)
  const commits: Passage[] = []
  try {
    for await (const commit of commitsOnLines({ path, from, lines }))
      if (!isStockMerge(commit) && commits.push(commit) >= count) break
  } catch (error) {
    // The file was never committed, or a partial clone lacks its old versions.
    if (errorCode(error) !== 'git_failed') throw error
    return fromTheStore(scope, span, count)
  }
  return { commits, isExact: true }
}

/** The store has no diffs, so the file's commits that name the definition come first. */
function fromTheStore(scope: Scope, { path, symbol }: Span, count: number): LineHistory {
  const all = latestCommits(scope, [path, ...namesOf(scope, path, 'earlier')], FILE_COMMITS_READ)
  const naming = all.filter(({ text }) => symbol?.name && tokensOf(text).includes(symbol.name))
  return { commits: (naming.length > 0 ? naming : all).slice(0, count), isExact: false }
}

/** Returns the visible lines of a file, with holes for the others. */
function linesOf(scope: Scope, path: string): string[] {
  const lines: string[] = []
  for (const { text, line } of chunksOfFile(scope, path))
    for (const [at, each] of text.split('\n').entries()) lines[(line ?? 1) - 1 + at] = each
  return lines
}
