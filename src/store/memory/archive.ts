import { sql } from './sql'
import type { Store } from './store'

export type Retirement = {
  at: number
  author: string
  reason?: string | undefined
  /** The `seq` of the fact that replaces it. Without one, it is forgotten. */
  successor?: number | undefined
  /** The id of a forgotten passage that it is only going with. Restoring either restores both. */
  alongWith?: string | undefined
}

/** Takes a passage out of answers. It can be restored. */
export function archivePassage(
  store: Store,
  id: string,
  { at, author, reason, successor, alongWith }: Retirement,
): void {
  const query =
    'INSERT INTO archive (passage, at, author, reason, successor, along_with) VALUES (?, ?, ?, ?, ?, ?)'
  sql(store).run(query, id, at, author, reason ?? null, successor ?? null, alongWith ?? null)
}

/** Returns when and why a passage was forgotten, if it is. */
export function whyForgotten(store: Store, id: string): Retirement | undefined {
  const row = sql(store).get<{ at: number; author: string; reason: string | null; alongWith: string }>(
    `SELECT at, author, reason, coalesce(along_with, passage) AS alongWith FROM archive
     WHERE passage = ? AND successor IS NULL AND restored_at IS NULL`,
    id,
  )
  return row && { ...row, reason: row.reason ?? undefined }
}

/** Returns the ids of the passages that are in the archive along with this one. */
export function archivedWith(store: Store, id: string): string[] {
  return sql(store).values<string>(
    `SELECT DISTINCT passage FROM archive WHERE restored_at IS NULL AND coalesce(along_with, passage) IN (
       SELECT coalesce(along_with, passage) FROM archive WHERE passage = ? AND restored_at IS NULL)`,
    id,
  )
}

/**
 * If a fact is forgotten, marks the versions just before it as forgotten too. The gate hides them
 * on its account, and they must not come back because it does, or because it is erased.
 */
export function keepEarlierForgotten(store: Store, id: string): void {
  const why = whyForgotten(store, id)
  if (!why) return
  const earlier = sql(store).values<string>(
    `SELECT DISTINCT a.passage FROM passages p JOIN archive a ON a.successor = p.seq
     WHERE p.id = ? AND a.restored_at IS NULL`,
    id,
  )
  for (const old of earlier)
    if (!whyForgotten(store, old)) archivePassage(store, old, { ...why, alongWith: undefined })
}

/** Brings a passage back into answers. Returns whether it was archived. */
export function restorePassage(store: Store, id: string, at: number): boolean {
  if (!sql(store).value('SELECT 1 FROM archive WHERE passage = ? AND restored_at IS NULL', id)) return false
  keepEarlierForgotten(store, id)
  for (const each of archivedWith(store, id))
    sql(store).run('UPDATE archive SET restored_at = ? WHERE passage = ? AND restored_at IS NULL', at, each)
  return true
}
