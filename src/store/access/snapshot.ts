import type { Database } from '../database'
import { insertRow, type Keeper, type Row, readSnapshot } from '../snapshot-file'
import { listShares, revokeShare } from './shares'

type SavedTables = { id: string; tables: Record<string, Row[]> }

/** The audit trail is left out: it holds questions, and a copy of it would be one more place to purge. */
const LEFT_OUT = ['audit', 'offers', 'watches', 'unsaved', 'sqlite_sequence']

/** One entry holds it all, so that a damaged snapshot gives no rules, and never just some. */
export const ACCESS_KEEPER: Keeper = {
  everything(access): SavedTables[] {
    const names = access.values<string>("SELECT name FROM sqlite_schema WHERE type = 'table'")
    const rowsOf = (name: string): Row[] =>
      access.all<Row>(`SELECT * FROM "${name}"`).filter((row) => name !== 'settings' || row.name !== 'audit')
    const kept = names.filter((name) => !LEFT_OUT.includes(name))
    return [{ id: 'access', tables: Object.fromEntries(kept.map((name) => [name, rowsOf(name)])) }]
  },
}

/** Returns the tables in the snapshot of an access.db, if it has one that can be read. */
export function savedAccess(path: string): SavedTables['tables'] | undefined {
  return readSnapshot<SavedTables>(path)[0]?.tables
}

/** Fills a new access.db. Every share comes back ended, because it may have been unshared since. */
export function restoreAccess(access: Database, tables: SavedTables['tables'], now: number): void {
  access.write(() => {
    access.exec('PRAGMA defer_foreign_keys = ON')
    for (const [name, rows] of Object.entries(tables)) for (const row of rows) insertRow(access, name, row)
    for (const share of listShares(access)) revokeShare(access, share, now)
  })
}
