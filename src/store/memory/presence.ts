import type { Database } from '../database'

/** One agent's latest edit of one file. */
export type Edit = { path: string; host: string; conversation: string; at: number }

/** Records edits, and drops those from before `since`. */
export function recordEdits(db: Database, edits: readonly Edit[], since: number): void {
  db.run('DELETE FROM presence WHERE at < ?', since)
  for (const { path, host, conversation, at } of edits)
    db.run('INSERT OR REPLACE INTO presence VALUES (?, ?, ?, ?)', path, host, conversation, Math.round(at))
}

/** Returns the edits since a time, newest first, private paths included. */
export function editsSince(db: Database, since: number): Edit[] {
  return db.all(
    'SELECT path, host, conversation, at FROM presence WHERE at >= ? ORDER BY at DESC, path',
    since,
  )
}
