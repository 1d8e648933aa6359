import type { Database } from '../database'

export type Retirement = {
  at: number
  author: string
  reason?: string | undefined
  /** The `seq` of the fact that replaces it. Without one, it is forgotten. */
  successor?: number | undefined
}

/** Takes a passage out of answers. It can be restored. */
export function archivePassage(
  db: Database,
  id: string,
  { at, author, reason, successor }: Retirement,
): void {
  const sql = 'INSERT INTO archive (passage, at, author, reason, successor) VALUES (?, ?, ?, ?, ?)'
  db.run(sql, id, at, author, reason ?? null, successor ?? null)
}

/** Brings a passage back into answers. Returns whether it was archived. */
export function restorePassage(db: Database, id: string, at: number): boolean {
  return (
    db.run('UPDATE archive SET restored_at = ? WHERE passage = ? AND restored_at IS NULL', at, id).changes > 0
  )
}
