import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { knosHome, type Machine } from '../machine'
import { type Database, openDatabase } from '../store/database'
import { settings } from '../store/settings'
import { isoDay } from '../text/time'

type Hex = `0x${string}`

/** A folder that an owner said is shared with this wallet. */
export type JoinedFolder = { repo: string; path: string; salt: Hex; folderId: Hex; network: string }

/** An owner whom this machine has joined. */
export type Peer = {
  owner: Hex
  name: string | null
  url: string
  folders: JoinedFolder[]
  /** This machine's own choice of RPC for each of the owner's networks. The owner's is never trusted. */
  networks: { name: string; rpcUrls: string[] }[]
}

const SCHEMA = `
  CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
  CREATE TABLE peers (owner TEXT PRIMARY KEY, peer TEXT NOT NULL) STRICT;
  -- Anyone can make addresses, so strangers get a count and cannot fill the disk.
  CREATE TABLE strangers (day TEXT PRIMARY KEY, attempts INTEGER NOT NULL) STRICT;`

const pathOf = (machine: Machine): string => join(knosHome(machine), 'sharing.db')

/** Runs `work` on the database for what belongs to the machine and to no one repo. */
function using<Result>(machine: Machine, work: (database: Database) => Result): Result {
  const database = openDatabase(pathOf(machine), {
    migrations: [SCHEMA],
    ifDamaged: 'Move it aside, then run `knos join` again for each owner.',
  })
  try {
    return work(database)
  } finally {
    database.close()
  }
}

/** The same, but it creates nothing. */
function reading<Result>(machine: Machine, work: (database: Database) => Result): Result | undefined {
  return existsSync(pathOf(machine)) ? using(machine, work) : undefined
}

/** Returns a setting of the whole machine. */
export function readHomeSetting<Value>(machine: Machine, name: string): Value | undefined {
  return reading(machine, (database) => settings.get<Value | null>(database, name)) ?? undefined
}

export function writeHomeSetting(machine: Machine, name: string, value: unknown): void {
  using(machine, (database) => settings.set(database, name, value))
}

/** Returns a setting, made now if there is none. Of two processes that race, both get one value. */
export function ensureHomeSetting<Value>(machine: Machine, name: string, make: () => Value): Value {
  return (
    readHomeSetting<Value>(machine, name) ??
    using(machine, (database) =>
      database.write(() => {
        const value = settings.get<Value | null>(database, name) ?? make()
        settings.set(database, name, value)
        return value
      }),
    )
  )
}

/** Returns the owners that this machine has joined. */
export function listPeers(machine: Machine): Peer[] {
  const peers = reading(machine, (database) =>
    database.values<string>('SELECT peer FROM peers ORDER BY owner'),
  )
  return (peers ?? []).map((json) => JSON.parse(json))
}

export function savePeer(machine: Machine, peer: Peer): void {
  using(machine, (database) =>
    database.run('INSERT OR REPLACE INTO peers VALUES (?, ?)', peer.owner, JSON.stringify(peer)),
  )
}

export function deletePeer(machine: Machine, owner: string): void {
  using(machine, (database) => database.run('DELETE FROM peers WHERE owner = ?', owner))
}

/** Counts one read by an address that was never given a share, or one failed sign-in. */
export function countStranger(machine: Machine): void {
  using(machine, (database) =>
    database.run(
      'INSERT INTO strangers VALUES (?, 1) ON CONFLICT DO UPDATE SET attempts = attempts + 1',
      isoDay(machine.now()),
    ),
  )
}

/** Returns how many attempts strangers have made, from the day of `since`. */
export function strangerAttempts(machine: Machine, since: number = 0): number {
  return (
    reading(machine, (database) =>
      database.value<number | null>('SELECT sum(attempts) FROM strangers WHERE day >= ?', isoDay(since)),
    ) ?? 0
  )
}
