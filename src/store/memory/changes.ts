import { sql } from './sql'
import type { Store } from './store'

/** Values that stay the same for as long as a part of what a share shows does. Each takes a few index look-ups. */
export type Stamps = {
  /** What is hidden or forgotten. */
  hiding: string
  branches: string
  sessions: string
  /** The latest entry in the log of changed facts. */
  change: number
}

export function stampsOf(store: Store): Stamps {
  return sql(store).get<Stamps>(
    `SELECT
       json_array((SELECT value FROM state WHERE name = 'rules'), (SELECT value FROM state WHERE name = 'secrets'),
         (SELECT count(*) || ' ' || total(entry) FROM archive WHERE successor IS NULL AND restored_at IS NULL)) AS hiding,
       (SELECT json_group_array(mark) FROM trees WHERE name GLOB '*branch:*') AS branches,
       (SELECT count(*) || ' ' || total(read_at) FROM histories) AS sessions,
       (SELECT coalesce(max(change), 0) FROM changes) AS change`,
  ) as Stamps
}

/** Returns the ids of the facts that have changed since, and of their earlier versions, which a change may bring back. */
export function factsChangedSince(store: Store, change: number): string[] {
  return sql(store).values<string>(
    `WITH RECURSIVE changed (id) AS (
       SELECT id FROM changes WHERE change > ?
       UNION SELECT a.passage FROM changed CROSS JOIN passages p ON p.id = changed.id CROSS JOIN archive a ON a.successor = p.seq)
     SELECT id FROM changed`,
    change,
  )
}

/** Returns whether a later version has taken a fact's place. */
export function isSuperseded(store: Store, id: string): boolean {
  const query = 'SELECT 1 FROM archive WHERE passage = ? AND successor IS NOT NULL AND restored_at IS NULL'
  return sql(store).value(query, id) !== undefined
}
