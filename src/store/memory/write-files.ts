import type { Impacts } from '../../text/terms'
import type { Database } from '../database'
import { isFlagged } from './privacy'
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

export function findFile(db: Database, path: string, blob: string): number | undefined {
  return findOrigin(db, { kind: 'file', ref: path, version: blob })
}

/** Stores a version of a file unless some tree has it already. Returns its origin. */
export function addFile(writer: Writer, { path, blob, at, skipped, chunks }: FileDraft): number {
  const { db, judge } = writer
  const known = findFile(db, path, blob)
  if (known !== undefined) return known
  const origin = addOrigin(db, { kind: 'file', ref: path, version: blob, at, skipped })
  const restsOnPrivate = restOn(writer, origin, path)
  for (const chunk of chunks) {
    const shared = { origin, at, restsOnPrivate, flagged: isFlagged(judge, chunk) }
    const seq = addPassage(db, { ...chunk, ...shared, kind: 'file' })
    db.run('INSERT INTO chunks VALUES (?, ?, ?, ?)', seq, chunk.line, chunk.endLine, chunk.text)
    for (const specifier of chunk.imports)
      db.run('INSERT OR IGNORE INTO imports VALUES (?, ?)', seq, specifier)
    for (const { id, impacts, name, kind, container, line, endLine } of chunk.symbols) {
      const passage = addPassage(db, { ...shared, id, impacts, kind: 'symbol', within: chunk.id })
      db.run(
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
export function releaseFile(db: Database, origin: number): void {
  if (db.value('SELECT 1 FROM tree_files WHERE origin = ?', origin)) return
  for (const seq of db.values<number>('SELECT seq FROM passages WHERE origin = ?', origin))
    deletePassage(db, seq)
  db.run('DELETE FROM origins WHERE id = ?', origin)
}
