import { KnosError } from '../errors'
import type { Database } from './database'

/** Rewrites a database so that no deleted text is left in its free pages or WAL. */
export function scrub(database: Database): void {
  database.exec('VACUUM')
  if (database.value<number>('PRAGMA wal_checkpoint(TRUNCATE)') === 0) return
  throw new KnosError(
    'store_busy',
    `The text is out of every answer, but another process is still reading ${database.path}.`,
    {
      hint: 'Close that process, then run the same command again.',
    },
  )
}
