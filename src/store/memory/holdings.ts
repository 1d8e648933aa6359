import { sql } from './sql'
import type { Store } from './store'

/** What a store has that git does not. A fact that was forgotten or superseded is not counted. */
export type Holdings = { facts: number; sessions: number }

export function countHoldings(store: Store): Holdings {
  return sql(store).get(
    `SELECT (SELECT count(*) FROM facts JOIN passages p ON seq = passage
         WHERE NOT EXISTS (SELECT 1 FROM archive a WHERE a.passage = p.id AND restored_at IS NULL)) AS facts,
       (SELECT count(DISTINCT ref) FROM origins WHERE kind = 'session') AS sessions`,
  ) as Holdings
}

/** Returns the number of each clone that a fact or an exchange came through. */
export function clonesWithHoldings(store: Store): number[] {
  return sql(store).values("SELECT DISTINCT clone FROM origins WHERE kind IN ('fact', 'session')")
}
