import { Database } from '../../store/database'

const BUSY_TIMEOUT_MS = 500

/** Returns another program's live database, in place and read-only. A copy would miss what is in its WAL. */
export function openForeign(path: string): Database {
  return new Database(path, { readonly: true, timeout: BUSY_TIMEOUT_MS })
}

/** Returns whether the database has this table. Layouts are told apart by their tables. */
export function hasTable(database: Database, name: string): boolean {
  return database.value("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?", name) !== undefined
}
