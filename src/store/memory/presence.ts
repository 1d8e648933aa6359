import { mayName } from './gate'
import type { Scope } from './scope'
import { sql } from './sql'
import type { Store } from './store'

/** One agent's latest edit of one file. */
export type Edit = { path: string; host: string; conversation: string; at: number }

/** Records edits, and drops those from before `since`. */
export function recordEdits(store: Store, edits: readonly Edit[], since: number): void {
  sql(store).run('DELETE FROM presence WHERE at < ?', since)
  for (const { path, host, conversation, at } of edits)
    sql(store).run(
      'INSERT OR REPLACE INTO presence VALUES (?, ?, ?, ?)',
      path,
      host,
      conversation,
      Math.round(at),
    )
}

/** Returns the edits since a time that a reader may know of, newest first. A teammate knows of none. */
export function editsSince(scope: Scope, since: number): Edit[] {
  if (scope.reader === 'teammate') return []
  return sql(scope)
    .all<Edit>(
      'SELECT path, host, conversation, at FROM presence WHERE at >= ? ORDER BY at DESC, path',
      since,
    )
    .filter(({ path }) => mayName(scope, path))
}
