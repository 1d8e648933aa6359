import type { View } from '../access/view'
import { scopesOf } from '../access/view'
import { findDefinitions } from '../facts/definitions'
import { marksOf } from '../facts/marks'
import type { Answer } from '../reply'
import { isWithin } from '../repo/paths'
import { recentChanges, symbolsOfFile, visibleFiles } from '../store/memory/code-map'
import type { Passage } from '../store/memory/passage'
import { allFacts, factsAbout, newestFirst } from '../store/memory/read-facts'
import { chunksOfFile, passagesBySeq } from '../store/memory/read-passages'
import { namesOf } from '../store/memory/renames'
import type { Scope } from '../store/memory/scope'
import { splitLines } from '../text/line-range'
import { toAnswer } from './answer'
import { importEdges } from './imports'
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
}

export type Describe = {
  thing: string
  /** The repo paths that `thing` could mean, likeliest first. */
  paths: readonly string[]
  now: number
}

const MOST = { facts: 20, commits: 5, definitions: 5, hits: 5, outline: 200, paths: 60, openingLines: 8 }
const COMMITS_LOOKED_AT = 4 * MOST.commits
/** The subject that git or a forge gives a merge. It says nothing of the change, whose own commit is listed. */
const STOCK_MERGE =
  /^Merge (?:(?:remote(?:-tracking)? )?branch(?:es)?|tags?|commits?) '|^Merge pull request #\d/

/** Returns what the reader's passages say about a file, folder or symbol, or else about the words as a topic. */
export async function describeAsked(view: View, asked: string, now: number): Promise<Description> {
  // Answers cite `file:line`, and that gets pasted here. "localhost:3000" is a topic.
  const { name } = splitLines(asked)
  const thing = /^\S*(?:\/\S+|\.[a-z]\w*)$/i.test(name) ? name : asked
  return describeThing(view, { thing, paths: view.pathsMeant(thing), now })
}

export function describeThing(view: View, request: Describe): Description {
  const { scope } = view
  const { thing, paths } = request
  const files = visibleFiles(scope)
  const byName = files.filter((file) => file.endsWith(`/${thing}`))
  const path =
    paths.find((each) => files.some((file) => isWithin(file, each))) ??
    (byName.length === 1 ? byName[0] : undefined)
  if (path !== undefined) return describePath(scope, path, files)
  const definitions = findDefinitions(scope, thing)
  return definitions.length > 0
    ? describeSymbol(view, request, definitions, files)
    : describeTopic(view, request)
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
      ...latestCommits(scope, names),
    ],
    outline: symbols.map(toEntry),
    contents: [...new Set(inside.map((file) => prefix + file.slice(prefix.length).replace(/\/.*/s, '/')))],
    ...neighbours(scope, path, files),
  })
}

function describeSymbol(
  view: View,
  { thing, now }: Describe,
  definitions: Passage[],
  files: string[],
): Description {
  const { scope } = view
  const scopes = scopesOf(view)
  const [{ ref: path, name, container }] = definitions as [Passage & { name: string }]
  const inFull = container ? [`${container}.${name}`, `${container}::${name}`] : []
  const spellings = [thing, ...[name, ...inFull].flatMap((each) => [each, `${each}()`, `${path}#${each}`])]
  const mentions = searchAnswers(scopes, {
    question: name,
    limit: MOST.facts,
    now,
    filter: { kinds: ['fact'] },
  })
  const answers = [
    ...definitions.slice(0, MOST.definitions).map((symbol) => toAnswer(scope, symbol)),
    ...citeFacts(
      scope,
      spellings.flatMap((each) => factsAbout(scope, each)),
    ),
    ...mentions.filter(({ text }) => text.includes(name)),
    ...latestCommits(scope, [path]),
  ]
  return withinLimits({
    thing: { kind: 'symbol', name, path },
    answers,
    outline: symbolsOfFile(scope, path)
      .filter(({ container }) => container === name)
      .map(toEntry),
    contents: [],
    ...neighbours(scope, path, files),
  })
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
      ? latestCommits(scope, paths)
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

function latestCommits(scope: Scope, paths: readonly string[]): Answer[] {
  const recent = recentChanges(scope, COMMITS_LOOKED_AT, paths.includes('.') ? undefined : paths).flatMap(
    ({ seq }) => passagesBySeq(scope, [seq]),
  )
  const changes = recent.filter(({ text }) => !STOCK_MERGE.test(text))
  return (changes.length > 0 ? changes : recent)
    .slice(0, MOST.commits)
    .map((commit) => toAnswer(scope, commit, { text: commit.text.split('\n', 1).join(), linesBefore: 0 }))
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
    answers: answers.filter(({ id }, at) => answers.findIndex((other) => other.id === id) === at),
    outline: outline.slice(0, MOST.outline),
    contents: contents.slice(0, MOST.paths),
    imports: imports.slice(0, MOST.paths),
    importers: importers.slice(0, MOST.paths),
    ...(isCut && { truncated: true }),
  }
}
