import type { Impacts } from '../../text/terms'
import { judgeText } from './privacy'
import { noteResidue } from './residue'
import { sql } from './sql'
import type { Store } from './store'
import {
  addOrigin,
  addPassage,
  type Draft,
  deletePassage,
  findOrigin,
  restOn,
  type Writer,
} from './write-passages'

export type SymbolDraft = {
  id: string
  name: string
  kind: string
  container?: string | undefined
  line: number
  endLine: number
  impacts: Impacts
}

export type ChunkDraft = Draft & { line: number; endLine: number; symbols: SymbolDraft[]; imports: string[] }

/** One version of one file. A skipped one has no chunks, and says why. */
export type FileDraft = {
  path: string
  blob: string
  at: number
  skipped?: string | undefined
  chunks: readonly ChunkDraft[]
}

export function findFile(store: Store, path: string, blob: string): number | undefined {
  return findOrigin(store, { kind: 'file', ref: path, version: blob })
}

/** Stores a version of a file unless some tree has it already. Returns its origin. */
export function addFile(writer: Writer, { path, blob, at, skipped, chunks }: FileDraft): number {
  const { store, judge } = writer
  const known = findFile(store, path, blob)
  if (known !== undefined) return known
  const origin = addOrigin(store, { kind: 'file', ref: path, version: blob, at, skipped })
  const restsOnPrivate = restOn(writer, origin, path)
  for (const chunk of chunks) {
    const { credential, flagged } = judgeText(judge, chunk)
    const shared = { origin, at, restsOnPrivate, flagged }
    const seq = addPassage(store, { ...chunk, ...shared, credential, kind: 'file' })
    sql(store).run('INSERT INTO chunks VALUES (?, ?, ?, ?)', seq, chunk.line, chunk.endLine, chunk.text)
    for (const specifier of chunk.imports)
      sql(store).run('INSERT OR IGNORE INTO imports VALUES (?, ?)', seq, specifier)
    for (const { id, impacts, name, kind, container, line, endLine } of chunk.symbols) {
      const passage = addPassage(store, { ...shared, id, impacts, kind: 'symbol', within: chunk.id })
      sql(store).run(
        'INSERT INTO symbols VALUES (?, ?, ?, ?, ?, ?, ?)',
        passage,
        seq,
        name,
        kind,
        container ?? null,
        line,
        endLine,
      )
    }
  }
  return origin
}

/** Deletes a version of a file once no tree has it. */
export function releaseFile(store: Store, origin: number): void {
  if (sql(store).value('SELECT 1 FROM tree_files WHERE origin = ?', origin)) return
  const isOnlyCopy = 'NOT EXISTS (SELECT 1 FROM passages other WHERE other.id = p.id AND other.seq <> p.seq)'
  if (sql(store).value(`SELECT 1 FROM passages p WHERE origin = ? AND private AND ${isOnlyCopy}`, origin))
    noteResidue(store)
  for (const seq of sql(store).values<number>('SELECT seq FROM passages WHERE origin = ?', origin))
    deletePassage(store, seq)
  sql(store).run('DELETE FROM origins WHERE id = ?', origin)
}
