import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { NetworkChoice } from '../../chain/network-choice'
import { knosHome, type Machine } from '../../machine'
import { type Database, openDatabase } from '../../store/database'

type Hex = `0x${string}`

/** The folders of one repo, known by its first commit, that a reader is limited to. */
export type FolderLimit = { repo: string; root: string; folders: string[] }

/** A team's instructions, or its private rules, one a line. The chain has a hash of each, and the hub the text. */
export type DocumentKind = 'instructions' | 'rules'

export type TeamDocument = { salt: Hex; text: string }

/** A team that this machine has made or joined. It holds no key, and nothing in it grants access. */
export type Team = {
  /** What the team is called here. It differs from `givenName` where that already meant something else. */
  name: string
  givenName: string
  address: Hex
  network: NetworkChoice
  /** Opens the names that are sealed on the chain. */
  secret: Hex
  /** Each name as last seen on the roster. One who has left keeps theirs, so only the chain says who is in. */
  members: { name: string; address: Hex }[]
  /** The wallet that made the team, if it did so here. */
  founder?: Hex
  /** What this member's `only` hash on the chain stands for. */
  only?: FolderLimit & { salt: Hex }
  /** Invites that are being withdrawn, and whose ETH has yet to come back. */
  refunds?: { name: string | null; key: Hex }[]
  /** The instructions and private rules that this machine has seen, newest first. */
  documents?: { kind: DocumentKind; hash: Hex; document: TeamDocument }[]
  /** Whether the hub may be reached by plain HTTP, on a network that is already encrypted. */
  insecureHttp?: boolean
  /** Those who were seen to be writers or admins at some time, and so may have shared. */
  writers?: Hex[]
  /** Whether questions are kept from its hub unless they name it. */
  muted?: boolean
  /** It was left with something still shared, and is kept only to send removals. */
  left?: boolean
}

const SCHEMA = `
  CREATE TABLE teams (
    network TEXT NOT NULL,
    address TEXT NOT NULL,
    team TEXT NOT NULL,
    PRIMARY KEY (network, address)
  ) STRICT;`

const pathOf = (machine: Machine): string => join(knosHome(machine), 'teams.db')

/** Returns the machine's teams, by name. It creates nothing. */
export function listTeams(machine: Machine): Team[] {
  return everyTeam(machine).filter(({ left }) => !left)
}

/** The same for local work, which a damaged list must not stop. */
export function teamsIfReadable(machine: Machine): Team[] {
  try {
    return listTeams(machine)
  } catch {
    return []
  }
}

/** Returns whether this machine has ever had a team, at the cost of one look at the disk. */
export function mayHaveTeams(machine: Machine): boolean {
  return existsSync(pathOf(machine))
}

/** Returns the machine's teams, with those that were left. */
export function everyTeam(machine: Machine): Team[] {
  return existsSync(pathOf(machine)) ? using(machine, teamsIn) : []
}

/** Returns a team's record as it is now. */
export function storedTeam(machine: Machine, team: TeamPlace): Team | undefined {
  return everyTeam(machine).find((each) => isSameTeam(each, team))
}

/** Stores the team that `make` returns, given those already stored. No other process writes in between. */
export function saveTeam(machine: Machine, make: (teams: Team[]) => Team): Team {
  return using(machine, (database) =>
    database.write(() => put(database, make(teamsIn(database).filter(({ left }) => !left)))),
  )
}

/** Changes some fields of a team, unless it has been left meanwhile. */
export function updateTeam(machine: Machine, team: Team, change: (stored: Team) => Partial<Team>): void {
  using(machine, (database) =>
    database.write(() => {
      const stored = teamsIn(database).find((each) => isSameTeam(each, team))
      if (stored) put(database, { ...stored, ...change(stored) })
    }),
  )
}

export function deleteTeam(machine: Machine, { network, address }: Team): void {
  using(machine, (database) =>
    database.run('DELETE FROM teams WHERE network = ? AND address = ?', network.name, address),
  )
}

type TeamPlace = Pick<Team, 'address' | 'network'>

export function isSameTeam(one: TeamPlace, other: TeamPlace): boolean {
  return one.address === other.address && one.network.name === other.network.name
}

function teamsIn(database: Database): Team[] {
  return database
    .values<string>("SELECT team FROM teams ORDER BY team ->> 'name'")
    .map((json) => JSON.parse(json))
}

function put(database: Database, team: Team): Team {
  const { network, address } = team
  database.run('INSERT OR REPLACE INTO teams VALUES (?, ?, ?)', network.name, address, JSON.stringify(team))
  return team
}

function using<Result>(machine: Machine, work: (database: Database) => Result): Result {
  const database = openDatabase(pathOf(machine), {
    migrations: [SCHEMA],
    ifDamaged: 'Move it aside, then run the same `knos join` or `knos team create` again for each team.',
  })
  try {
    database.exec('PRAGMA secure_delete = ON')
    return work(database)
  } finally {
    database.close()
  }
}
