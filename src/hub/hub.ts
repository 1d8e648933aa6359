import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Context } from '../access/context'
import type { Chain } from '../chain/chain'
import type { Machine } from '../machine'
import { knosHome } from '../machine'
import type { Team } from '../sharing/teams/team-records'
import { AUDIT_TABLE } from '../store/access/audit'
import type { Database } from '../store/database'
import { openDatabase } from '../store/database'
import type { ExtraRules } from '../store/memory/hidden-by'
import { newKey } from '../store/memory/store'
import type { Format } from '../store/migrate'
import { refusal } from './refusal'
import type { Slice } from './slices'
import { openSlices } from './slices'

type Hex = `0x${string}`

/** A team's private rules with their hash, which is null if it has none. */
export type HubRules = { hash: Hex | null; rules: ExtraRules | undefined }

/** One team, as the machine that is its hub holds it. */
export type Hub = {
  machine: Machine
  team: Team
  address: Hex
  folder: string
  /** Kept open, so that a read costs the node one request. */
  chain: Chain
  /** Claims, notices and the audit trail. */
  database: Database
  slices: Map<string, Slice>
  /** The block at which the chain was first seen to name this hub. An older answer says nothing of who it is. */
  since: number
  /** Each address that the chain has shown to be a member, and whether it still was at its last request. It grants nothing. */
  members: Map<string, boolean>
  /** The latest private rules that the chain has named, and at which block. */
  rules?: { hash: Hex | null; block: number; compiled: HubRules | undefined }
  /** Changes with anything that members are told unasked. */
  version: string
  watchers: Set<() => void>
  /** Lets another process host the team. */
  release: () => void
}

const SCHEMA = `
  CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
  ${AUDIT_TABLE}
  -- Which slice each answer of a read was from.
  CREATE TABLE answered (
    owner TEXT NOT NULL, place TEXT NOT NULL, answer TEXT NOT NULL, entry INTEGER NOT NULL,
    PRIMARY KEY (owner, place, answer, entry)
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE claims (owner TEXT NOT NULL, place TEXT NOT NULL, number INTEGER NOT NULL, claims TEXT NOT NULL, PRIMARY KEY (owner, place)) STRICT;
  CREATE TABLE notices (sender TEXT NOT NULL, subject TEXT NOT NULL, block INTEGER NOT NULL, at INTEGER NOT NULL, PRIMARY KEY (sender, subject)) STRICT;
  -- The last manifest of each slice that was erased, so that none of its old ones counts as new.
  CREATE TABLE erased (slice TEXT PRIMARY KEY, number INTEGER NOT NULL) STRICT;`

export const HUB_FORMAT: Format = {
  migrations: [SCHEMA],
  ifDamaged: 'Move it aside, and start `knos serve` again. It holds the audit trail, and no slice.',
}

const hosted = new WeakMap<Machine, Map<string, Hub>>()

export function hubFolder(machine: Machine, { address, network }: Team): string {
  return join(knosHome(machine), 'hub', `${network.name}-${address.toLowerCase()}`)
}

/** Opens what this machine holds for a team, and hosts it until `closeHub`. `onNotice` is told of a slice that is damaged. */
export function openHub(
  { machine, onNotice }: Pick<Context, 'machine' | 'onNotice'>,
  team: Team,
  { address, since, chain, release }: Pick<Hub, 'address' | 'since' | 'chain' | 'release'>,
): Hub {
  const folder = hubFolder(machine, team)
  const database = openHubDatabase(folder)
  const slices = openSlices(join(folder, 'slices'), onNotice)
  const hub: Hub = {
    machine,
    team,
    address,
    folder,
    chain,
    database,
    slices,
    since,
    members: new Map(),
    version: newVersion(),
    watchers: new Set(),
    release,
  }
  hosted.set(machine, (hosted.get(machine) ?? new Map<string, Hub>()).set(team.address.toLowerCase(), hub))
  return hub
}

/** Returns the hub of a team that this process hosts. */
export function hubOf(machine: Machine, team: string): Hub {
  const hub = hosted.get(machine)?.get(team.toLowerCase())
  if (hub) return hub
  throw refusal('not_hub', 'This machine is not the hub of that team.')
}

/** Returns whether an address was last seen to be in a team that is hosted here, or has a slice here. It grants nothing. */
export function isKnownToAHub(machine: Machine, address: string): boolean {
  return [...(hosted.get(machine)?.values() ?? [])].some(
    ({ members, slices }) =>
      members.get(address) || [...slices.values()].some(({ record }) => record.owner === address),
  )
}

export function isOpen(hub: Hub): boolean {
  return hosted.get(hub.machine)?.get(hub.team.address.toLowerCase()) === hub
}

export function closeHub(hub: Hub): void {
  if (!isOpen(hub)) return
  hosted.get(hub.machine)?.delete(hub.team.address.toLowerCase())
  announce(hub)
  for (const { store } of hub.slices.values()) store.close()
  hub.slices.clear()
  hub.database.close()
  hub.chain.close()
  hub.release()
}

/** Erases the slices of a team whose hub is now another machine. The audit trail stays, without its questions. */
export function retireHub(hub: Hub): void {
  if (!isOpen(hub)) return
  closeHub(hub)
  eraseHubFolder(hub.folder)
}

/** The same for a hub that is not open. */
export function eraseHubFolder(folder: string): void {
  rmSync(join(folder, 'slices'), { recursive: true, force: true })
  if (!existsSync(join(folder, 'hub.db'))) return
  const database = openHubDatabase(folder)
  try {
    database.exec('DELETE FROM claims; UPDATE audit SET question = NULL, salt = NULL; VACUUM')
  } finally {
    database.close()
  }
}

function openHubDatabase(folder: string): Database {
  const database = openDatabase(join(folder, 'hub.db'), HUB_FORMAT)
  database.exec('PRAGMA secure_delete = ON')
  return database
}

/** Wakes the members who are waiting for a change. */
export function announce(hub: Hub): void {
  hub.version = newVersion()
  for (const wake of hub.watchers) wake()
}

/** Random, so that it does not tell a reader how much has happened outside their folders. */
function newVersion(): string {
  return newKey().slice(0, 16)
}
