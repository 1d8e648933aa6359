import { FIRST_EDITION } from '../../edition'
import type { SourceKind } from '../../reply'
import { isCompanion } from '../../repo/file-roles'
import type { Impacts } from '../../text/terms'
import type { SessionPart } from './passage'
import { type Judge, ORIGIN_IS_PRIVATE, PUBLIC, privacyOf } from './privacy'
import { sql } from './sql'
import type { Store } from './store'
import { addToIndex, removeFromIndex } from './word-index'

/** A memory inside a write, with the private rules that hold for the length of it. */
export type Writer = { store: Store; judge: Judge }

export type OriginKey = { kind: Exclude<SourceKind, 'symbol'>; ref: string; version?: string }
export type NewOrigin = OriginKey & {
  at: number
  host?: string
  skipped?: string | undefined
  clone?: number
}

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
  part?: SessionPart | undefined
  branch?: string | undefined
  edition?: number | undefined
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

export function findOrigin(store: Store, { kind, ref, version = '' }: OriginKey): number | undefined {
  return sql(store).value<number>(
    'SELECT id FROM origins WHERE kind = ? AND ref = ? AND version = ?',
    kind,
    ref,
    version,
  )
}

export function addOrigin(
  store: Store,
  { kind, ref, version = '', at, host, skipped, clone = 0 }: NewOrigin,
): number {
  const query =
    'INSERT INTO origins (kind, ref, version, at, host, skipped, clone) VALUES (?, ?, ?, ?, ?, ?, ?)'
  return sql(store).run(query, kind, ref, version, Math.round(at), host ?? null, skipped ?? null, clone).id
}

/** Records that an origin rests on a path. Returns whether that path is private. */
export function restOn(
  { store, judge }: Writer,
  origin: number,
  path: string,
  edited: boolean = true,
  edition: number = FIRST_EDITION,
): boolean {
  let row = sql(store).get<{ id: number; privacy: number }>(
    'SELECT id, privacy FROM paths WHERE path = ?',
    path,
  )
  if (!row) {
    const privacy = privacyOf(judge, path)
    const query = 'INSERT INTO paths (path, folded, companion, privacy) VALUES (?, ?, ?, ?)'
    row = {
      id: sql(store).run(query, path, path.toLowerCase(), Number(isCompanion(path)), privacy).id,
      privacy,
    }
  }
  sql(store).run(
    `INSERT INTO origin_paths (origin, path, edited, edition) VALUES (?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET edited = edited OR excluded.edited, edition = min(edition, excluded.edition)`,
    origin,
    row.id,
    Number(edited),
    edition,
  )
  return row.privacy !== PUBLIC
}

export function originIsPrivate(store: Store, origin: number): boolean {
  return sql(store).value<number>(`SELECT ${ORIGIN_IS_PRIVATE} FROM origins o WHERE o.id = ?`, origin) === 1
}

/** Adds a passage to the right index, and returns its `seq`. The caller stores its text. */
export function addPassage(store: Store, passage: NewPassage): number {
  const { id, origin, kind, at, within, credential, flagged, impacts } = passage
  const isPrivate = flagged || passage.restsOnPrivate
  const { id: seq } = sql(store).run(
    `INSERT INTO passages (id, origin, kind, at, within, credential, flagged, private, part, branch, edition)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    id,
    origin,
    kind,
    Math.round(at),
    within ?? null,
    credential ?? null,
    Number(flagged),
    Number(isPrivate),
    passage.part ?? null,
    passage.branch || null,
    passage.edition ?? FIRST_EDITION,
  )
  addToIndex(store, seq, isPrivate, impacts)
  return seq
}

export function hasPassage(store: Store, id: string): boolean {
  return sql(store).value('SELECT 1 FROM passages WHERE id = ?', id) !== undefined
}

export function appendToJournal(
  store: Store,
  { kind, passage, at, author, text, detail }: JournalEntry,
): void {
  sql(store).run(
    'INSERT INTO journal (kind, passage, at, author, text, detail) VALUES (?, ?, ?, ?, ?, ?)',
    kind,
    passage,
    Math.round(at),
    author,
    text,
    detail ? JSON.stringify(detail) : null,
  )
}

export function deletePassage(store: Store, seq: number): void {
  const isPrivate = sql(store).value<number>('DELETE FROM passages WHERE seq = ? RETURNING private', seq)
  if (isPrivate !== undefined) removeFromIndex(store, seq, isPrivate === 1)
}
