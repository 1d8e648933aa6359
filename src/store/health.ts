import { Database } from './database'
import type { Format } from './migrate'

/** Returns what is wrong with one of knos's databases and what to do, or undefined. It changes nothing. */
export function databaseProblem(path: string, format: Format): { detail: string; fix: string } | undefined {
  let database: Database | undefined
  try {
    database = new Database(path)
    if ((database.value<number>('PRAGMA user_version') ?? 0) > format.migrations.length)
      return { detail: `${path} was written by a newer knos.`, fix: 'Upgrade knos.' }
    const verdict = database.value<string>('PRAGMA integrity_check(1)')
    return verdict === 'ok'
      ? undefined
      : { detail: `${path} is damaged (${verdict}).`, fix: format.ifDamaged }
  } catch (error) {
    return { detail: `${path} cannot be read (${(error as Error).message}).`, fix: format.ifDamaged }
  } finally {
    database?.close()
  }
}
