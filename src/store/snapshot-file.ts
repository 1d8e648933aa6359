// A snapshot is JSON Lines beside its database. A later line replaces an earlier one of the same id, so
// saving a change is one append, and a line that a crash tore costs only itself.
import { appendFileSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import type { Database } from './database'

export type Entry = { id: string }

/** The part of a database that is worth a snapshot. Triggers list what has changed in its `unsaved` table. */
export type Keeper = {
  everything(database: Database): Entry[]
  /** Without this, any change saves everything. */
  entry?(database: Database, id: string): Entry
}

export function snapshotPath(databasePath: string): string {
  return `${databasePath}.snapshot`
}

/** Returns when a database's snapshot was last written, or undefined if it has none. */
export function snapshotTime(databasePath: string): number | undefined {
  const stats = statSync(snapshotPath(databasePath), { throwIfNoEntry: false })
  return stats?.size ? stats.mtimeMs : undefined
}

/** Keeps a database's snapshot up to date from now on, a moment after each change and never within one. */
export function keepSnapshot(database: Database, keeper: Keeper): void {
  const isDue = (): boolean => snapshotTime(database.path) === undefined
  const save = (): void => {
    try {
      if (isDue() || database.value('SELECT 1 FROM unsaved'))
        database.writeInPassing(() => saveSnapshot(database, keeper))
    } catch {
      // The change itself is safe, and stays listed as unsaved until the next try.
    }
  }
  database.afterChanges(save, isDue())
}

/** Saves what has changed. Call it inside a write: the lock keeps it from saving text that is being purged. */
export function saveSnapshot(database: Database, { everything, entry }: Keeper): void {
  if (entry && snapshotTime(database.path) !== undefined) {
    const changed = database
      .values<string>('SELECT DISTINCT id FROM unsaved')
      .map((id) => entry(database, id))
    appendFileSync(snapshotPath(database.path), toLines(changed), { mode: 0o600 })
  } else writeSnapshot(database.path, everything(database))
  database.run('DELETE FROM unsaved')
}

/** Replaces a snapshot, all or nothing. */
export function writeSnapshot(databasePath: string, entries: readonly Entry[]): void {
  const draft = `${snapshotPath(databasePath)}.new`
  try {
    writeFileSync(draft, toLines(entries), { mode: 0o600, flush: true })
    renameSync(draft, snapshotPath(databasePath))
  } finally {
    rmSync(draft, { force: true })
  }
}

/** Returns the newest entry of each id; none if there is no snapshot. */
export function readSnapshot<Saved extends Entry>(databasePath: string): Saved[] {
  if (snapshotTime(databasePath) === undefined) return []
  const entries = readFileSync(snapshotPath(databasePath), 'utf8').split('\n').flatMap(parseLine)
  return [...new Map(entries.map((entry) => [entry.id, entry as Saved])).values()]
}

/** The first newline closes any line that was torn. */
function toLines(entries: readonly Entry[]): string {
  return `\n${entries.map((entry) => `${JSON.stringify(entry)}\n`).join('')}`
}

function parseLine(line: string): Entry[] {
  try {
    return line.startsWith('{"id":') ? [JSON.parse(line)] : []
  } catch {
    return []
  }
}

/** A row of any table, as a snapshot holds it. */
export type Row = Record<string, string | number | null>

/** Inserts a saved row. Columns that the table has gained since take their defaults. */
export function insertRow(database: Database, table: string, row: Row): void {
  const columns = database
    .values<string>('SELECT name FROM pragma_table_info(?)', table)
    .filter((name) => name in row)
  if (columns.length === 0) return
  const query = `INSERT OR REPLACE INTO "${table}" ("${columns.join('", "')}") VALUES (${columns.map(() => '?').join()})`
  database.run(query, ...columns.map((name) => row[name] ?? null))
}
