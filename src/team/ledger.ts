import { join } from 'node:path'
import type { Project } from '../project/project'
import type { Database } from '../store/database'
import { openDatabase } from '../store/database'
import { deleteIfDamaged } from '../store/delete-if-damaged'
import type { Stamps } from '../store/memory/changes'
import type { ItemKind, ItemName } from '../store/memory/slice-item'

/** How things stood when a slice was last sent in full. While they still do, there is nothing to send. */
export type LastSync = { terms: string; stamps: Stamps }

export type LedgerHead = {
  /** The last batch that the hub took, or null if it is not known what the hub has. */
  number: number | null
  /** The team's private rules, as this machine last applied them. */
  rules: string
  /** What the hub files it under. */
  place: string
  /** The ids of the folders that it was last sent for. */
  folders: string[]
  sent: LastSync | null
}

/** `reported` is set once the person has been told that the item could not be taken back. */
export type LedgerItem = ItemName & { kind: ItemKind; reported?: number }

/** What one team's hub has of one project. It holds no text, and the hub can give it all back. */
export type Ledger = {
  head(): LedgerHead | undefined
  items(kind: ItemKind): LedgerItem[]
  item(key: string): LedgerItem | undefined
  /** Changes the head and some items together. `replace` first forgets every item. */
  note(
    head: LedgerHead,
    changes?: { put?: readonly LedgerItem[]; drop?: readonly string[]; replace?: boolean },
  ): void
  markReported(items: readonly ItemName[]): void
  erase(): void
}

const SCHEMA = `
  CREATE TABLE heads (team TEXT PRIMARY KEY, head TEXT NOT NULL) STRICT;
  CREATE TABLE items (
    team TEXT NOT NULL, key TEXT NOT NULL, kind TEXT NOT NULL, digest TEXT NOT NULL, reported INTEGER NOT NULL,
    PRIMARY KEY (team, key)
  ) STRICT, WITHOUT ROWID;`

/** Runs `work` on a project's ledger for one team. */
export async function withLedger<Result>(
  { folder }: Project,
  team: string,
  work: (ledger: Ledger) => Promise<Result>,
): Promise<Result> {
  const path = join(folder, 'sent.db')
  const attempt = async (): Promise<Result> => {
    const database = openDatabase(path, {
      migrations: [SCHEMA],
      ifDamaged: 'Delete it, then run `knos sync`.',
    })
    return work(ledgerOn(database, team)).finally(() => database.close())
  }
  return attempt().catch((error: unknown) => {
    if (!deleteIfDamaged(path, error)) throw error
    return attempt()
  })
}

function ledgerOn(database: Database, team: string): Ledger {
  const select = 'SELECT key, kind, digest, reported FROM items WHERE team = ?'
  const dropAll = (): unknown => database.run('DELETE FROM items WHERE team = ?', team)
  return {
    head: () =>
      JSON.parse(database.value<string>('SELECT head FROM heads WHERE team = ?', team) ?? 'null') ??
      undefined,
    items: (kind) => database.all(`${select} AND kind = ?`, team, kind),
    item: (key) => database.get(`${select} AND key = ?`, team, key),
    note: (head, { put = [], drop = [], replace } = {}) =>
      database.write(() => {
        if (replace) dropAll()
        database.run('INSERT OR REPLACE INTO heads VALUES (?, ?)', team, JSON.stringify(head))
        for (const key of drop) database.run('DELETE FROM items WHERE team = ? AND key = ?', team, key)
        for (const { key, kind, digest, reported = 0 } of put)
          database.run(
            'INSERT OR REPLACE INTO items VALUES (?, ?, ?, ?, ?)',
            team,
            key,
            kind,
            digest,
            reported,
          )
      }),
    markReported: (items) =>
      database.write(() => {
        for (const { key } of items)
          database.run('UPDATE items SET reported = true WHERE team = ? AND key = ?', team, key)
      }),
    erase: () =>
      database.write(() => {
        dropAll()
        database.run('DELETE FROM heads WHERE team = ?', team)
      }),
  }
}
