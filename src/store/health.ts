import { errorCode, isDiskRefusal, toKnosError } from '../errors'
import { Database } from './database'
import type { Format } from './migrate'

/** Only a `damaged` file is known to be at fault. An `unchecked` one could not be opened where it lies. */
export type Problem = { kind: 'damaged' | 'newer' | 'unchecked'; detail: string; fix: string }

/** Returns what is wrong with one of knos's databases and what to do, or undefined. It changes nothing. */
export function databaseProblem(path: string, format: Format): Problem | undefined {
  const damaged = (why: unknown): Problem => ({
    kind: 'damaged',
    detail: `${path} is damaged (${why}).`,
    fix: format.ifDamaged,
  })
  let database: Database | undefined
  try {
    database = new Database(path)
    if ((database.value<number>('PRAGMA user_version') ?? 0) > format.migrations.length)
      return { kind: 'newer', detail: `${path} was written by a newer knos.`, fix: 'Upgrade knos.' }
    const verdict = database.value<string>('PRAGMA integrity_check(1)')
    return verdict === 'ok' ? undefined : damaged(verdict)
  } catch (error) {
    if (!isDiskRefusal(error) && !errorCode(error).startsWith('SQLITE_BUSY'))
      return damaged((error as Error).message)
    const { message, hint } = toKnosError(error)
    const detail = `${path} could not be checked, which is no sign of damage. ${message}`
    return { kind: 'unchecked', detail, fix: `Keep the file. ${hint}` }
  } finally {
    database?.close()
  }
}
