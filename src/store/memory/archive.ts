import { sql } from './sql'
import type { Store } from './store'

export type Retirement = {
  at: number
  author: string
  reason?: string | undefined
  /** The `seq` of the fact that replaces it. Without one, it is forgotten. */
  successor?: number | undefined
}

/** Takes a passage out of answers. It can be restored. */
export function archivePassage(
  store: Store,
  id: string,
  { at, author, reason, successor }: Retirement,
): void {
  const query = 'INSERT INTO archive (passage, at, author, reason, successor) VALUES (?, ?, ?, ?, ?)'
  sql(store).run(query, id, at, author, reason ?? null, successor ?? null)
}

/** Brings a passage back into answers. Returns whether it was archived. */
export function restorePassage(store: Store, id: string, at: number): boolean {
  return (
    sql(store).run('UPDATE archive SET restored_at = ? WHERE passage = ? AND restored_at IS NULL', at, id)
      .changes > 0
  )
}
