import type { View } from '../access/view'
import { scopesOf } from '../access/view'
import { KnosError } from '../errors'
import type { Evidence } from '../reply'
import { seesPath } from '../store/memory/code-map'
import type { StoredEvidence } from '../store/memory/facts'
import type { Passage } from '../store/memory/passage'
import { pathsUnder } from '../store/memory/read-facts'
import { commitBySha, passageById, passagesNamed } from '../store/memory/read-passages'
import type { Scope } from '../store/memory/scope'
import { splitLines } from '../text/line-range'
import { isShaPrefix } from '../text/sha-prefix'
import { findDefinitions, symbolRef } from './definitions'
import type { FactHome } from './fact-store'
import { fingerprintFile, fingerprintSymbol, type Range } from './fingerprint'

/** Evidence, with the paths that a fact comes to rest on by citing it. */
export type Cited = { evidence: StoredEvidence; paths: string[] }

export type CiteOptions = {
  view: View
  /** Returns the repo path that the caller means, if it is one. */
  toPath: (typed: string) => string | undefined
}

/** Returns what a reference names. Throws the same error for what is hidden as for what does not exist. */
export function cite(typed: string, options: CiteOptions): Cited {
  if (/^[a-z][a-z\d+.-]*:\/\/\S+$/i.test(typed)) return { evidence: { kind: 'url', ref: typed }, paths: [] }
  const bare = typed.replace(/^(?:file|symbol|commit|session|turn|fact)[: ](?=\D|[\da-f]{7})/, '')
  const cited = citeId(bare.toLowerCase(), options) ?? citeCode(bare, options)
  if (cited) return cited
  throw new KnosError(
    'unknown_evidence',
    `The evidence "${typed}" is not in memory, so nothing was written.`,
    {
      hint: "Cite a text file (src/a.ts or src/a.ts:10-20), a symbol, a commit's sha, an answer's id or a URL.",
    },
  )
}

function citeId(id: string, { view }: CiteOptions): Cited | undefined {
  if (!isShaPrefix(id)) return undefined
  for (const scope of scopesOf(view)) {
    const passage = passageById(scope, id) ?? commitBySha(scope, id)
    if (!passage) continue
    const { kind, ref, line, endLine } = passage
    if (kind === 'symbol') return citeSymbol(scope, passage)
    if (kind === 'file') return citeFile(scope, ref, { from: line ?? 1, to: endLine ?? 1 })
    return {
      evidence: { kind, ref: kind === 'commit' ? ref : passage.id },
      paths: pathsUnder(scope, passage),
    }
  }
  return undefined
}

function citeCode(typed: string, { view: { scope }, toPath }: CiteOptions): Cited | undefined {
  const { name, lines } = splitLines(typed)
  const path = toPath(name)
  const file = path && citeFile(scope, path, lines && { from: lines.from, to: lines.to ?? lines.from })
  if (file || lines) return file || undefined

  const [, holder, member] = /^(.+\.\w+)[#:]([^:].*)$/.exec(typed) ?? []
  const definitions = outermost(findDefinitions(scope, holder ? `${toPath(holder)}#${member}` : typed))
  const [first] = definitions
  if (first && definitions.every((each) => symbolRef(each) === symbolRef(first)))
    return citeSymbol(scope, first)
  if (first)
    throw new KnosError(
      'ambiguous_evidence',
      `"${typed}" is defined in several places, so nothing was written.`,
      {
        hint: `Name one, such as ${[...new Set(definitions.map(symbolRef))].slice(0, 3).join(' or ')}.`,
      },
    )
  const isFolder = path !== undefined && seesPath(scope, path)
  return isFolder ? { evidence: { kind: 'file', ref: path }, paths: [path] } : undefined
}

/** A bare name means a class before its constructor, and a function before a method in the same file. */
function outermost(definitions: readonly Passage[]): Passage[] {
  return definitions.filter(
    ({ ref, container }) =>
      !container ||
      !definitions.some(
        (other) =>
          other.ref === ref &&
          other.container !== container &&
          (!other.container || other.name === container),
      ),
  )
}

export function citeFile(scope: Scope, path: string, range?: Range): Cited | undefined {
  const fingerprint = fingerprintFile(scope, path, range)
  const lines = range ? `:${range.from}${range.to > range.from ? `-${range.to}` : ''}` : ''
  return fingerprint && { evidence: { kind: 'file', ref: path + lines, fingerprint }, paths: [path] }
}

export function citeSymbol(scope: Scope, symbol: Passage): Cited {
  const fingerprint = fingerprintSymbol(scope, symbol)
  return { evidence: { kind: 'symbol', ref: symbolRef(symbol), fingerprint }, paths: [symbol.ref] }
}

/** Returns the paths that a fact rests on by going on citing something, which may since have been archived. */
export function pathsCited(view: View, { kind, ref, fingerprint }: StoredEvidence): string[] {
  if (kind === 'url') return []
  if (kind === 'file' || kind === 'symbol')
    return [fingerprint?.path ?? splitLines(ref).name.replace(/#[^/]*$/, '')]
  return scopesOf(view).flatMap((scope) =>
    passagesNamed(scope, ref, { archived: true })
      .slice(0, 1)
      .flatMap((passage) => pathsUnder(scope, passage)),
  )
}

/** Returns evidence as a home keeps it. A fact that is kept apart is read in other repos, where this one's code cannot be checked. */
export function evidenceFor(home: FactHome, cited: readonly Cited[]): StoredEvidence[] {
  return cited.map(({ evidence }) =>
    home === 'project' ? evidence : { ...evidence, fingerprint: undefined },
  )
}

/** Returns the evidence that a reader may be told of. Code is on the fact's own paths; the rest may be hidden. */
export function shownEvidence(scopes: readonly Scope[], evidence: readonly StoredEvidence[]): Evidence[] {
  const isShown = ({ kind, ref }: Evidence): boolean =>
    scopes.some((scope) => {
      if (scope.reader === 'owner') return true
      if (kind === 'url') return !scope.namesMarkedPath?.(ref)
      if (kind === 'commit') return commitBySha(scope, ref) !== undefined
      return (
        (kind !== 'session' && kind !== 'fact') || passageById(scope, ref, { archived: true }) !== undefined
      )
    })
  return evidence.filter(isShown).map(({ kind, ref }) => ({ kind, ref }))
}
