import type { View } from '../access/view'
import { scopesOf } from '../access/view'
import { findDefinitions } from '../facts/definitions'
import { marksOf } from '../facts/marks'
import type { Answer } from '../reply'
import { isWithin } from '../repo/paths'
import { symbolsOfFile, visibleFiles } from '../store/memory/code-map'
import type { Passage } from '../store/memory/passage'
import { allFacts, factsAbout, newestFirst } from '../store/memory/read-facts'
import { chunksOfFile } from '../store/memory/read-passages'
import { namesOf } from '../store/memory/renames'
import type { Scope } from '../store/memory/scope'
import { splitLines } from '../text/line-range'
import { toAnswer } from './answer'
import { distinct } from './distinct'
import { latestCommits } from './history/commits'
import type { Span } from './history/lines'
import { importEdges } from './imports'
import { lookUpFile } from './look-up'
import { searchAnswers } from './search'

export type OutlineEntry = { name: string; kind: string; container?: string; line: number; endLine: number }

export type Description = {
  thing: { kind: 'file' | 'folder' | 'symbol' | 'topic'; name: string; path?: string }
  /** Where it is defined or how it starts, then its facts, then its latest commits. For a topic, what a search finds. */
  answers: Answer[]
  /** What a file defines, or a symbol holds. */
  outline: OutlineEntry[]
  /** What is directly in a folder; a name that ends in `/` is a folder. */
  contents: string[]
  /** The files outside it that it imports, and that import it. */
  imports: string[]
  importers: string[]
  /** Set when a list was cut to its limit. */
  truncated?: true
  /** Set when the commits are not those of the very lines. */
  message?: string
}

type Describe = {
  thing: string
  /** The repo paths that `thing` could mean, likeliest first. */
  paths: readonly string[]
  now: number
}

const MOST = { facts: 20, lines: 40, definitions: 5, hits: 5, outline: 200, paths: 60, openingLines: 8 }
/** Returns what the reader's passages say about a file, folder or symbol, or else about the words as a topic. */
export async function describeAsked(view: View, asked: string, now: number): Promise<Description> {
  const { scope } = view
  // Answers cite `file:line`, and traces add a column. "localhost:3000" is a topic.
  const { name, lines } = splitLines(asked.replace(/(?<=:\d+):\d+$/, ''))
  const thing = /^\S*(?:\/\S+|\.[a-z]\w*)$/i.test(name) ? name : asked
  const request = { thing, paths: view.pathsMeant(thing), now }
  const files = visibleFiles(scope)
  const byName = files.filter((file) => file.endsWith(`/${thing}`))
  const path =
    request.paths.find((each) => files.some((file) => isWithin(file, each))) ??
    (byName.length === 1 ? byName[0] : undefined)
  if (path !== undefined) {
    const span = lines && (await import('./history/lines')).spanAt(scope, path, lines)
    return span ? describeSpan(view, request, span, files) : describePath(scope, path, files)
  }
  const [symbol, ...namesakes] = findDefinitions(scope, thing)
  if (!symbol) return describeTopic(view, request)
  return describeSpan(view, request, (await import('./history/lines')).spanOf(symbol), files, namesakes)
}

function describePath(scope: Scope, path: string, files: string[]): Description {
  const isFile = files.includes(path)
  const names = isFile ? [path, ...namesOf(scope, path, 'earlier')] : [path]
  const facts = names.flatMap((name) => [...allFacts(scope, { path: name }), ...factsAbout(scope, name)])
  const prefix = path === '.' ? '' : `${path}/`
  const inside = files.filter((file) => file.startsWith(prefix))
  const readme = inside.find((file) => /^readme\b[^/]*$/i.test(file.slice(prefix.length)))
  const symbols = symbolsOfFile(scope, path)
  const [chunk] = chunksOfFile(scope, isFile ? path : (readme ?? path))
  // A licence header says nothing of what the file is for.
  const start =
    (/copyright|SPDX-/i.test(chunk?.text.slice(0, 300) ?? '') &&
      symbols.find(({ subkind }) => subkind !== 'variable')) ||
    chunk
  return withinLimits({
    thing: { kind: isFile ? 'file' : 'folder', name: path, path },
    answers: [
      ...(start ? [opening(scope, start)] : []),
      ...citeFacts(scope, facts),
      ...subjectsOfCommits(scope, names),
    ],
    outline: symbols.map(toEntry),
    contents: [...new Set(inside.map((file) => prefix + file.slice(prefix.length).replace(/\/.*/s, '/')))],
    ...neighbours(scope, path, files),
  })
}

/** Describes some lines, or a definition and any others of its name. */
async function describeSpan(
  view: View,
  { thing, now }: Describe,
  span: Span,
  files: string[],
  namesakes: Passage[] = [],
): Promise<Description> {
  const { scope } = view
  const { path, from, to, symbol } = span
  const name = symbol?.name ?? undefined
  const { facts, answers, message } = await (await import('./history/behind')).describeBehind(view, span, now)
  const isWhole = symbol?.line === from && symbol.endLine === to
  const code = isWhole ? [] : lookUpFile(scope, path, { from, to: Math.min(to, from + MOST.lines) }).answers
  const definitions = [...(symbol ? [symbol] : []), ...namesakes].slice(0, MOST.definitions)
  const isInside = (each: Passage): boolean =>
    isWhole ? each.container === name : from <= (each.line ?? 1) && (each.line ?? 1) <= to
  const mentions = name
    ? searchAnswers(scopesOf(view), { question: name, limit: MOST.facts, now, filter: { kinds: ['fact'] } })
    : []
  return {
    ...withinLimits({
      thing: name ? { kind: 'symbol', name, path } : { kind: 'file', name: path, path },
      answers: [
        ...definitions.map((each) => toAnswer(scope, each)),
        ...code,
        ...citeFacts(scope, [
          ...facts,
          ...(symbol ? spellingsOf(thing, symbol) : []).flatMap((each) => factsAbout(scope, each)),
        ]),
        ...mentions.filter(({ text }) => text.includes(name ?? '')),
        ...answers,
      ],
      outline: symbolsOfFile(scope, path).filter(isInside).map(toEntry),
      contents: [],
      ...neighbours(scope, path, files),
    }),
    ...(message && { message }),
  }
}

/** Returns the names that a fact about a definition may be filed under. */
function spellingsOf(typed: string, { ref: path, name, container }: Passage): string[] {
  const inFull = container ? [`${container}.${name}`, `${container}::${name}`] : []
  const spellings = [name ?? '', ...inFull].flatMap((each) => [each, `${each}()`, `${path}#${each}`])
  return typed.endsWith(name ?? '') ? [typed, ...spellings] : spellings
}

function describeTopic(view: View, { thing, paths, now }: Describe): Description {
  const { scope } = view
  const scopes = scopesOf(view)
  // A path that the reader cannot see, or that is gone, is not searched for as loose words.
  const isPath = /^\S*[\\/]\S*$/.test(thing)
  const search = (kinds: Passage['kind'][]): Answer[] =>
    searchAnswers(scopes, { question: thing, limit: MOST.hits, now, filter: { kinds } })
  const answers = [
    ...scopes.flatMap((each) => citeFacts(each, factsAbout(each, thing))),
    ...(isPath
      ? subjectsOfCommits(scope, paths)
      : [...search(['fact']), ...search(['commit', 'session', 'file', 'symbol'])]),
  ]
  return withinLimits({
    thing: { kind: 'topic', name: thing },
    answers,
    outline: [],
    contents: [],
    imports: [],
    importers: [],
  })
}

function citeFacts(scope: Scope, facts: readonly Passage[]): Answer[] {
  return newestFirst(scope, facts)
    .slice(0, MOST.facts)
    .map((fact) => ({ ...toAnswer(scope, fact), ...marksOf(scope, fact) }))
}

function subjectsOfCommits(scope: Scope, paths: readonly string[]): Answer[] {
  return latestCommits(scope, paths).map((commit) =>
    toAnswer(scope, commit, { text: commit.text.split('\n', 1).join(), linesBefore: 0 }),
  )
}

function opening(scope: Scope, chunk: Passage): Answer {
  return toAnswer(scope, chunk, {
    text: chunk.text.split('\n', MOST.openingLines).join('\n').slice(0, 600).trimEnd().toWellFormed(),
    linesBefore: 0,
  })
}

function toEntry({ name, subkind, container, line, endLine }: Passage): OutlineEntry {
  return {
    name: name ?? '',
    kind: subkind ?? '',
    ...(container && { container }),
    line: line ?? 1,
    endLine: endLine ?? 1,
  }
}

function neighbours(scope: Scope, path: string, files: string[]): Pick<Description, 'imports' | 'importers'> {
  const crossing = importEdges(scope, files).filter(
    ({ from, to }) => isWithin(from, path) !== isWithin(to, path),
  )
  const outside = (end: 'from' | 'to'): string[] =>
    [...new Set(crossing.map((edge) => edge[end]))].filter((file) => !isWithin(file, path)).sort()
  return { imports: outside('to'), importers: outside('from') }
}

function withinLimits({ thing, answers, outline, contents, imports, importers }: Description): Description {
  const isCut =
    outline.length > MOST.outline || [contents, imports, importers].some(({ length }) => length > MOST.paths)
  return {
    thing,
    answers: distinct(answers),
    outline: outline.slice(0, MOST.outline),
    contents: contents.slice(0, MOST.paths),
    imports: imports.slice(0, MOST.paths),
    importers: importers.slice(0, MOST.paths),
    ...(isCut && { truncated: true }),
  }
}
