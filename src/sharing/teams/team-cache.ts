import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Role } from '../../chain/teams/roles'
import type { Machine } from '../../machine'
import { knosHome } from '../../machine'
import type { Answer } from '../../reply'
import type { Database } from '../../store/database'
import { openDatabase } from '../../store/database'
import { deleteIfDamaged } from '../../store/delete-if-damaged'
import { DAY } from '../../text/time'
import type { Team } from './team-records'

type Hex = `0x${string}`

/** What the chain last said of a team's hub, and of this wallet. */
export type Pin = {
  hub: Hex | null
  hubEpoch: number
  url: string | null
  instructions: Hex | null
  rules: Hex | null
  role: Role | null
  block: number
  at: number
}

/** A claim that a hub has. `key` names it among all of the team's. */
export type CachedClaim = {
  key: string
  marks: string[]
  topic: string | null
  paths: string[]
  by: string
  until: number
  /** Whether it was taken on this machine. */
  isOwn: boolean
  overriddenBy: string[]
}

/** `number` is that of the last batch, for a slice of this wallet's that is as it was sent. */
export type CachedSlice = {
  owner: Hex
  place: string
  repo: { name: string; marks: string[] }
  folders: string[]
  syncedAt: number
  number: number | null
}

/** What the hub last gave this member. */
export type Given = {
  version: string
  checkedAt: number
  slices: CachedSlice[]
  instructions: string
  /** `disputes` names the facts of this machine that one corrects. */
  facts: { marks: string[]; kind: string; answer: Answer; disputes?: string[] }[]
}

export type Cached = { pin?: Pin; given?: Given }

/** Without a check by the hub for this long, what it gave is not used. */
const GIVEN_LIFE = DAY

const SCHEMA = `
  CREATE TABLE teams (team TEXT PRIMARY KEY, pin TEXT, given TEXT) STRICT;
  -- Apart from the rest, because the edit hook reads only these three.
  CREATE TABLE claims (team TEXT NOT NULL, key TEXT NOT NULL, until INTEGER NOT NULL, claim TEXT NOT NULL, PRIMARY KEY (team, key)) STRICT;
  CREATE TABLE overrides (key TEXT NOT NULL, holder TEXT NOT NULL, at INTEGER NOT NULL, PRIMARY KEY (key, holder)) STRICT;
  CREATE TABLE clones (team TEXT NOT NULL, folder TEXT NOT NULL, sign TEXT NOT NULL, marks TEXT NOT NULL, PRIMARY KEY (folder, team)) STRICT;`

const pathOf = (machine: Machine): string => join(knosHome(machine), 'team-cache.db')

/** Runs `work` on what hooks and briefs know of teams. The hub has it all, so one that is damaged is made again. */
export function withCache<Result>(machine: Machine, work: (cache: Database) => Result): Result {
  const path = pathOf(machine)
  const attempt = (): Result => {
    const cache = openDatabase(path, { migrations: [SCHEMA], ifDamaged: 'Delete it, then run `knos sync`.' })
    try {
      cache.exec('PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL')
      return work(cache)
    } finally {
      cache.close()
    }
  }
  try {
    return attempt()
  } catch (error) {
    if (!deleteIfDamaged(path, error)) throw error
    return attempt()
  }
}

/** The same, but it creates nothing, and a cache that cannot be read counts as empty: local work goes on without it. */
export function fromCache<Result>(machine: Machine, work: (cache: Database) => Result): Result | undefined {
  try {
    return existsSync(pathOf(machine)) ? withCache(machine, work) : undefined
  } catch {
    return undefined
  }
}

export function cachedOf(machine: Machine, { address }: Pick<Team, 'address'>): Cached {
  return fromCache(machine, (cache) => readTeam(cache, address, machine.now())) ?? {}
}

/** Returns what a team's hub gave, unless that is too old, and the pin. */
export function readTeam(cache: Database, team: string, now: number): Cached {
  const row = cache.get<{ pin: string | null; given: string | null }>(
    'SELECT pin, given FROM teams WHERE team = ?',
    team,
  )
  const pin: Pin | null = JSON.parse(row?.pin ?? 'null')
  const given: Given | null = JSON.parse(row?.given ?? 'null')
  const isOld = given !== null && Math.abs(now - given.checkedAt) >= GIVEN_LIFE
  if (isOld) dropGiven(cache, team)
  return { ...(pin && { pin }), ...(given && !isOld && { given }) }
}

export function keepPin(machine: Machine, { address }: Team, pin: Pin): void {
  withCache(machine, (cache) => {
    cache.run(
      'INSERT INTO teams (team, pin) VALUES (?, ?) ON CONFLICT DO UPDATE SET pin = excluded.pin',
      address,
      JSON.stringify(pin),
    )
    if (pin.role === null) dropGiven(cache, address)
  })
}

export function keepGiven(machine: Machine, { address }: Team, given: Given): void {
  const query =
    'INSERT INTO teams (team, given) VALUES (?, ?) ON CONFLICT DO UPDATE SET given = excluded.given'
  withCache(machine, (cache) => cache.run(query, address, JSON.stringify(given)))
}

/** Puts these in the place of the team's claims. */
export function keepClaims(machine: Machine, { address }: Team, claims: readonly CachedClaim[]): void {
  withCache(machine, (cache) =>
    cache.write(() => {
      cache.run('DELETE FROM claims WHERE team = ?', address)
      cache.run('DELETE FROM overrides WHERE at < ?', machine.now() - DAY)
      for (const claim of claims)
        cache.run(
          'INSERT OR REPLACE INTO claims VALUES (?, ?, ?, ?)',
          address,
          claim.key,
          claim.until,
          JSON.stringify(claim),
        )
    }),
  )
}

export function cachedClaims(machine: Machine, { address }: Team): CachedClaim[] {
  const query = 'SELECT claim FROM claims WHERE team = ? AND until > ?'
  return (fromCache(machine, (cache) => cache.values<string>(query, address, machine.now())) ?? []).map(
    (json) => JSON.parse(json),
  )
}

/** Returns whether a team's hub last said that it has a slice of the repo with these marks. */
export function sharesRepo(machine: Machine, team: Team, marks: readonly string[]): boolean {
  return Boolean(
    cachedOf(machine, team).given?.slices.some(({ repo }) => repo.marks.some((mark) => marks.includes(mark))),
  )
}

/** Forgets all that a team's hub gave. */
export function forgetGiven(machine: Machine, { address }: Team): void {
  fromCache(machine, (cache) => dropGiven(cache, address))
}

function dropGiven(cache: Database, team: string): void {
  cache.run('UPDATE teams SET given = NULL WHERE team = ?', team)
  cache.run('DELETE FROM claims WHERE team = ?', team)
}
