import { closeSync, existsSync, fsyncSync, linkSync, mkdirSync, openSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { errorCode } from '../errors'
import { Database } from './database'
import { removeOrphanedWal } from './memory/store'
import type { Row } from './snapshot-file'

/** Copies a database as it is at one moment, while others go on writing. Deleted text is not copied. */
export function copyDatabase(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true, mode: 0o700 })
  writeFileSync(to, '', { mode: 0o600, flag: 'wx' })
  withFile(from, (database) => database.run('VACUUM INTO ?', to))
}

/** Makes a copy fit to be used by several processes, as a database is when knos first makes it. */
export function readyCopy(path: string): void {
  withFile(path, (database) => database.exec('PRAGMA journal_mode = WAL'))
  const file = openSync(path, 'r+')
  fsyncSync(file)
  closeSync(file)
}

/** Puts a closed database in place, whole or not at all. Returns false if there is one already. */
export function placeDatabase(from: string, to: string): boolean {
  if (existsSync(to)) return false
  mkdirSync(dirname(to), { recursive: true, mode: 0o700 })
  removeOrphanedWal(to)
  try {
    // Unlike a rename, a link fails if another process has just made the file.
    linkSync(from, to)
    return true
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false
    throw error
  }
}

/** Returns whether any connection has a database open. */
export function isInUse(path: string): boolean {
  if (!existsSync(path)) return false
  const probe = new Database(path, { timeout: 0 })
  try {
    probe.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT')
    return false
  } catch (error) {
    if (errorCode(error).startsWith('SQLITE_BUSY')) return true
    throw error
  } finally {
    probe.close()
  }
}

/** Adds rows to a table, but for those whose key it has. */
export function insertMissing(database: Database, table: string, rows: readonly Row[]): void {
  for (const row of rows) {
    const names = Object.keys(row)
    const values = names.map((name) => `@${name}`)
    database.run(`INSERT OR IGNORE INTO ${table} (${names.join()}) VALUES (${values.join()})`, row)
  }
}

/** Runs `work` with something open, and closes it. */
export function closing<Open extends { close(): void }, Result>(
  open: Open,
  work: (open: Open) => Result,
): Result {
  try {
    return work(open)
  } finally {
    open.close()
  }
}

function withFile(path: string, work: (database: Database) => unknown): void {
  closing(new Database(path, { ifDamaged: 'Run `knos doctor`.' }), work)
}
