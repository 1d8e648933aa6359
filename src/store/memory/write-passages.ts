import type { SourceKind } from '../../reply'
import { isCompanion } from '../../repo/file-roles'
import type { Impacts } from '../../text/terms'
import type { Database } from '../database'
import { type Judge, ORIGIN_IS_PRIVATE, PUBLIC } from './privacy'
import { addToIndex, removeFromIndex } from './word-index'

/** A memory inside a write, with the private rules that hold for the length of it. */
export type Writer = { db: Database; judge: Judge }

export type OriginKey = { kind: Exclude<SourceKind, 'symbol'>; ref: string; version?: string }
export type NewOrigin = OriginKey & { at: number; host?: string; skipped?: string | undefined }

/** A piece of text made ready outside the write, so that the lock is held briefly. */
export type Draft = {
  id: string
  text: string
  credential?: string | undefined
  impacts: Impacts
}

export type NewPassage = Omit<Draft, 'text'> & {
  origin: number
  kind: SourceKind
  at: number
  within?: string
  flagged: boolean
  /** Whether the origin rests on a private path. */
  restsOnPrivate: boolean
}

export type JournalEntry = {
  kind: 'commit' | 'session' | 'fact'
  passage: number
  at: number
  author: string
  text: string
  detail?: object
}

export function findOrigin(db: Database, { kind, ref, version = '' }: OriginKey): number | undefined {
  return db.value<number>(
    'SELECT id FROM origins WHERE kind = ? AND ref = ? AND version = ?',
    kind,
    ref,
    version,
  )
}

export function addOrigin(db: Database, { kind, ref, version = '', at, host, skipped }: NewOrigin): number {
  const sql = 'INSERT INTO origins (kind, ref, version, at, host, skipped) VALUES (?, ?, ?, ?, ?, ?)'
  return db.run(sql, kind, ref, version, Math.round(at), host ?? null, skipped ?? null).id
}

/** Records that an origin rests on a path. Returns whether that path is private. */
export function restOn({ db, judge }: Writer, origin: number, path: string, edited: boolean = true): boolean {
  let row = db.get<{ id: number; privacy: number }>('SELECT id, privacy FROM paths WHERE path = ?', path)
  if (!row) {
    const privacy = judge.path(path)
    const sql = 'INSERT INTO paths (path, folded, companion, privacy) VALUES (?, ?, ?, ?)'
    row = { id: db.run(sql, path, path.toLowerCase(), Number(isCompanion(path)), privacy).id, privacy }
  }
  db.run(
    'INSERT INTO origin_paths VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET edited = edited OR excluded.edited',
    origin,
    row.id,
    Number(edited),
  )
  return row.privacy !== PUBLIC
}

export function originIsPrivate(db: Database, origin: number): boolean {
  return db.value<number>(`SELECT ${ORIGIN_IS_PRIVATE} FROM origins o WHERE o.id = ?`, origin) === 1
}

/** Adds a passage to the right index, and returns its `seq`. The caller stores its text. */
export function addPassage(db: Database, passage: NewPassage): number {
  const { id, origin, kind, at, within, credential, flagged, impacts } = passage
  const isPrivate = flagged || passage.restsOnPrivate
  const { id: seq } = db.run(
    'INSERT INTO passages (id, origin, kind, at, within, credential, flagged, private) VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
    id,
    origin,
    kind,
    Math.round(at),
    within ?? null,
    credential ?? null,
    Number(flagged),
    Number(isPrivate),
  )
  addToIndex(db, seq, isPrivate, impacts)
  return seq
}

export function hasPassage(db: Database, id: string): boolean {
  return db.value('SELECT 1 FROM passages WHERE id = ?', id) !== undefined
}

export function appendToJournal(
  db: Database,
  { kind, passage, at, author, text, detail }: JournalEntry,
): void {
  db.run(
    'INSERT INTO journal (kind, passage, at, author, text, detail) VALUES (?, ?, ?, ?, ?, ?)',
    kind,
    passage,
    Math.round(at),
    author,
    text,
    detail ? JSON.stringify(detail) : null,
  )
}

export function deletePassage(db: Database, seq: number): void {
  const isPrivate = db.value<number>('DELETE FROM passages WHERE seq = ? RETURNING private', seq)
  if (isPrivate !== undefined) removeFromIndex(db, seq, isPrivate === 1)
}
