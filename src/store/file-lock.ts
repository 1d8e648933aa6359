import { mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { errorCode } from '../errors'
import { openSqlite } from './sqlite'

/**
 * Takes a lock that other processes respect, and returns the function that releases it, or undefined if it
 * is held. The file is an empty database, because the system drops SQLite's locks when their holder dies.
 */
export function tryFileLock(path: string): (() => void) | undefined {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
  const connection = openSqlite(path, { timeout: 0 })
  try {
    connection.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE')
    return () => void connection.close()
  } catch (error) {
    connection.close()
    if (errorCode(error).startsWith('SQLITE_BUSY')) return undefined
    throw error
  }
}
