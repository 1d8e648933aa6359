import { sha256 } from '../../text/sha256'
import type { Database } from '../database'
import { settings } from '../settings'

export type Hash = `0x${string}`
export type Link = { entry: number; hash: string }
export type AuditFault = { entry: number; problem: 'edited' | 'removed' }

/** A table whose every row has a hash that covers the row before it. Its newest link is also a setting of that name. */
export type ChainedTable = 'audit' | 'share_changes'

const START: Link = { entry: 0, hash: '' }
const PAGE = 1000

export const hashParts = (...parts: unknown[]): Hash => `0x${sha256(JSON.stringify(parts))}`

/** Returns the newest link. It is kept apart from the table, so that removing rows from the end shows too. */
export function tipOf(access: Database, table: ChainedTable): Link {
  return settings.get<Link>(access, table) ?? START
}

/** Returns every row that does not follow from the one before it, as `fits` judges, and every gap. */
export function faultsIn<Row extends Link>(
  access: Database,
  table: ChainedTable,
  fits: (row: Row, previous: string) => boolean,
): AuditFault[] {
  return access.snapshot(() => {
    const faults: AuditFault[] = []
    let previous = START
    for (const row of everyRow<Row>(access, table)) {
      const isSound = fits(row, previous.hash)
      if (row.entry !== previous.entry + 1) faults.push({ entry: previous.entry + 1, problem: 'removed' })
      else if (!isSound) faults.push({ entry: row.entry, problem: 'edited' })
      previous = row
    }
    const tip = tipOf(access, table)
    if (tip.entry > previous.entry) faults.push({ entry: previous.entry + 1, problem: 'removed' })
    else if (tip.hash !== previous.hash && faults.at(-1)?.entry !== previous.entry)
      faults.push({ entry: previous.entry, problem: 'edited' })
    return faults
  })
}

function* everyRow<Row extends Link>(access: Database, table: ChainedTable): Generator<Row> {
  for (let after = Number.MIN_SAFE_INTEGER; ; ) {
    const rows = access.all<Row>(`SELECT * FROM ${table} WHERE entry > ? ORDER BY entry LIMIT ?`, after, PAGE)
    yield* rows
    if (rows.length < PAGE) return
    after = (rows.at(-1) as Row).entry
  }
}
