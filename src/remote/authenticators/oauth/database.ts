import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { knosHome, type Machine } from '../../../machine'
import { type Database, openDatabase } from '../../../store/database'
import { settings } from '../../../store/settings'

/** It holds no secret, only hashes. */
const SCHEMA = `
  CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
  CREATE TABLE clients (
    position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, client TEXT NOT NULL, wasApproved INTEGER NOT NULL
  ) STRICT;
  -- One row for each approval, however often its tokens are replaced.
  CREATE TABLE connections (
    id TEXT PRIMARY KEY,
    clientId TEXT NOT NULL,
    client TEXT NOT NULL,
    address TEXT NOT NULL,
    server TEXT NOT NULL,
    resource TEXT NOT NULL,
    team TEXT,
    only TEXT,
    approvedAt INTEGER NOT NULL,
    refreshedAt INTEGER NOT NULL,
    codeHash TEXT NOT NULL UNIQUE,
    -- Of the half that all its refresh tokens share, by which a used one is still recognised.
    familyHash TEXT NOT NULL UNIQUE,
    refreshHash TEXT NOT NULL,
    accessHash TEXT NOT NULL UNIQUE
  ) STRICT;`

const pathOf = (machine: Machine): string => join(knosHome(machine), 'oauth.db')

/** Runs `work` on the database of clients and connections. */
export function withOauth<Result>(machine: Machine, work: (database: Database) => Result): Result {
  const database = openDatabase(pathOf(machine), {
    migrations: [SCHEMA],
    ifDamaged: 'Move it aside. Each browser agent then has to be added and approved again.',
  })
  try {
    return work(database)
  } finally {
    database.close()
  }
}

/** Notes where this machine offers OAuth, so that its owner can approve there too. */
export function keepIssuer(machine: Machine, issuer: string): void {
  withOauth(machine, (database) => settings.set(database, 'issuer', issuer))
}

/** Returns where this machine last offered OAuth, if it ever has. It creates nothing. */
export function keptIssuer(machine: Machine): string | undefined {
  if (!existsSync(pathOf(machine))) return undefined
  return withOauth(machine, (database) => settings.get<string>(database, 'issuer'))
}
