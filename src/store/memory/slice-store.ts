import { openDatabase } from '../database'
import { gate, restsOn } from './gate'
import type { Passage } from './passage'
import { eraseFromJournal, scrubStore } from './purge'
import { clearResidue, noteResidue } from './residue'
import { SLICE_FORMAT } from './schema/slice'
import type { Scope } from './scope'
import type { ItemKind, ItemName, SignedFact } from './slice-item'
import { sql } from './sql'
import type { Store } from './store'
import { removeOrphanedWal, storeOn } from './store'
import type { OriginKey } from './write-passages'
import { deletePassage, findOrigin } from './write-passages'

/** Returns the store of one slice on a hub, made if need be. */
export function openSliceStore(path: string): Store {
  removeOrphanedWal(path)
  const database = openDatabase(path, SLICE_FORMAT)
  database.exec('PRAGMA secure_delete = ON')
  return storeOn(database)
}

/** Returns the names of the items after a key, in order. */
export function itemsAfter(store: Store, key: string, count: number): (ItemName & { kind: ItemKind })[] {
  return sql(store).all(
    'SELECT key, digest, kind FROM items JOIN origins o ON o.id = origin WHERE key > ? ORDER BY key LIMIT ?',
    key,
    count,
  )
}

export function nameItem(store: Store, { key, digest }: ItemName, origin: number): void {
  sql(store).run('INSERT INTO items VALUES (?, ?, ?)', key, digest, origin)
}

/** Returns the name of the origin that holds only the folders which an exchange's session had touched. */
export function foldersOrigin({ ref, version }: OriginKey): OriginKey {
  return { kind: 'session', ref, version: `${version} folders` }
}

/** Deletes an item, if the slice has it, and returns its passages. Its words stay in the index until `scrubSlice`. */
export function dropItem(store: Store, key: string): Pick<Passage, 'id' | 'kind'>[] {
  const db = sql(store)
  const found = db.get<OriginKey & { id: number }>(
    'SELECT id, kind, ref, version FROM items JOIN origins ON id = origin WHERE key = ?',
    key,
  )
  if (!found) return []
  const passages = db.all<Pick<Passage, 'seq' | 'id' | 'kind'>>(
    'SELECT seq, id, kind FROM passages WHERE origin = ?',
    found.id,
  )
  for (const { seq } of passages) {
    eraseFromJournal(store, seq)
    deletePassage(store, seq)
  }
  for (const table of ['items', 'tree_files', 'tree_commits'])
    db.run(`DELETE FROM ${table} WHERE origin = ?`, found.id)
  db.run('DELETE FROM origins WHERE id IN (?, ?)', found.id, findOrigin(store, foldersOrigin(found)) ?? null)
  noteResidue(store)
  return passages
}

/** Returns the keys of the items that have a passage or a path which a scope does not show. */
export function itemsOutside(scope: Scope): string[] {
  const { where, pathShown, values } = gate(scope)
  return sql(scope).values<string>(
    `SELECT key FROM items JOIN origins o ON o.id = items.origin
     WHERE EXISTS (SELECT 1 FROM passages p WHERE p.origin = o.id AND NOT (${where}))
       OR ${restsOn(`substr(t.path, 1, 1) <> '/' AND NOT ${pathShown}`)}`,
    values,
  )
}

/** Returns the keys of the items that have these passages. */
export function itemsWith(store: Store, seqs: readonly number[]): string[] {
  return sql(store).values<string>(
    'SELECT DISTINCT key FROM items JOIN passages USING (origin) WHERE seq IN (SELECT value FROM json_each(?))',
    JSON.stringify(seqs),
  )
}

export function keepSigned(store: Store, seq: number, signed: SignedFact): void {
  sql(store).run('INSERT INTO signed_facts VALUES (?, ?)', seq, JSON.stringify(signed))
}

/** Returns what the author signed, for a fact that a scope gave. */
export function signedOf(scope: Scope, { seq }: Passage): SignedFact {
  return JSON.parse(
    sql(scope).value<string>('SELECT signed FROM signed_facts WHERE passage = ?', seq) ?? 'null',
  )
}

export function sliceSize(store: Store): { passages: number; bytes: number } {
  return sql(store).get(
    `SELECT (SELECT sum(passages) FROM index_sizes) AS passages, page_count * page_size AS bytes
     FROM pragma_page_count, pragma_page_size`,
  ) as { passages: number; bytes: number }
}

/** Rewrites a slice so that nothing that was deleted from it is left in its files. */
export function scrubSlice(store: Store): void {
  clearResidue(store, () => {
    sql(store).run('DELETE FROM paths WHERE NOT EXISTS (SELECT 1 FROM origin_paths WHERE path = paths.id)')
    scrubStore(store)
  })
}

/** Puts a version of a file in a tree. It fails if the tree has another, which the owner must remove first. */
export function placeFile(store: Store, tree: number, origin: number, path: string): void {
  sql(store).run("INSERT INTO tree_files VALUES (@tree, @path, @origin, @path, '', NULL)", {
    tree,
    path,
    origin,
  })
}

export function passagesOfOrigins(store: Store, origins: readonly number[]): number[] {
  return sql(store).values<number>(
    'SELECT seq FROM passages WHERE origin IN (SELECT value FROM json_each(?))',
    JSON.stringify(origins),
  )
}
