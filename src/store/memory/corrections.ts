import type { Passage } from './passage'
import { passagesBySeq } from './read-passages'
import type { Scope } from './scope'
import { sql } from './sql'
import type { Store } from './store'

/** Notes that a fact corrects a teammate's. */
export function addCorrection(store: Store, id: string, target: string): void {
  const query = "INSERT OR IGNORE INTO corrections SELECT seq, ? FROM passages WHERE id = ? AND kind = 'fact'"
  sql(store).run(query, target, id)
}

/** Has a new version of a fact go on correcting what an earlier one did. */
export function inheritCorrections(store: Store, fact: number, earlier: number): void {
  sql(store).run(
    'INSERT OR IGNORE INTO corrections SELECT ?, target FROM corrections WHERE fact = ?',
    fact,
    earlier,
  )
}

/** Returns the ids of the teammates' facts that a fact corrects. */
export function correctionsOf(scope: Scope, { seq }: Passage): string[] {
  return sql(scope).values<string>('SELECT target FROM corrections WHERE fact = ? ORDER BY target', seq)
}

export type Disputed = { ids: readonly string[]; targets: readonly string[]; keys: readonly string[] }

/** Returns the visible facts that correct one of `ids`, are one of `targets`, or have one of `keys`. */
export function factsDisputing(scope: Scope, { ids, targets, keys }: Disputed): Passage[] {
  // Nearly always there is none, and finding that out is cheaper than a gate.
  const seqs = sql(scope).values<number>(
    `SELECT fact FROM corrections WHERE target IN (SELECT value FROM json_each(?))
     UNION SELECT seq FROM passages WHERE id IN (SELECT value FROM json_each(?))
     UNION SELECT passage FROM facts WHERE key IN (SELECT value FROM json_each(?))`,
    ...[ids, targets, keys].map((list) => JSON.stringify(list)),
  )
  return seqs.length > 0 ? passagesBySeq(scope, seqs, { kinds: ['fact'] }) : []
}
