import type { Database } from '../../database'
import type { Row } from '../../snapshot-file'
import { sql } from '../sql'
import type { Store } from '../store'
import type { Writer } from '../write-passages'

/** One memory being copied into another, within a single write. */
export type Merging = Writer & {
  source: Store
  /** Returns the number here of one of the source's clones, or undefined if what came through it stays behind. */
  cloneFor(number: number): number | undefined
  isPurged(text: string): boolean
  /** Whether somebody else may be reading, so that what both memories have must show them no more than it did. */
  isShared: boolean
  /** For each of the source's passages that is here, its id here. It differs if this memory had it already. */
  ids: Map<string, string>
  /** The ids of those that are new here. */
  added: Set<string>
}

export const from = ({ source }: Merging): Database => sql(source)
export const into = ({ store }: Merging): Database => sql(store)

/** Returns a text with each of the source's ids replaced by the id here. */
export function withIdsHere({ ids }: Merging, text: string): string {
  return text.replace(/\b[\da-f]{16}\b/g, (id) => ids.get(id) ?? id)
}

/** Returns the `seq` here of one of the source's passages, if it is here. */
export function seqHere(merging: Merging, id: string | null): number | undefined {
  return into(merging).value<number>('SELECT seq FROM passages WHERE id = ?', merging.ids.get(id ?? '') ?? '')
}

/** Inserts a row unless one clashes with it, or has the same values in the `sameIf` columns. Returns its row id if it did. */
export function insertNew(
  merging: Merging,
  table: string,
  row: Row,
  sameIf: readonly string[] = [],
): number | undefined {
  const names = Object.keys(row)
  const isThere = sameIf.map((name) => `${name} IS @${name}`).join(' AND ') || 'false'
  const { changes, id } = into(merging).run(
    `INSERT OR IGNORE INTO ${table} (${names.join()}) SELECT ${names.map((name) => `@${name}`).join()}
     WHERE NOT EXISTS (SELECT 1 FROM ${table} WHERE ${isThere})`,
    row,
  )
  return changes > 0 ? id : undefined
}
