import { MINUTE } from '../../text/time'
import { mayName } from './gate'
import type { Scope } from './scope'
import { sql } from './sql'
import type { Store } from './store'

/** One MCP connection or conversation, or the person at the command line. */
export type Holder = {
  /** Tells apart two agents that have the same name. */
  id: string
  name: string
  /** The host's id for the conversation, where it gives one. */
  conversation?: string | undefined
  /** The server's process and the host's. */
  pid?: number | undefined
  parentPid?: number | undefined
}

export type Claim = {
  id: number
  /** The topic's terms, sorted. */
  work: string[]
  topic: string
  paths: string[]
  /** The topic holds a credential. */
  secret: boolean
  holder: Holder
  /** Who has overridden it. */
  overriders: Holder[]
  since: number
  until: number
}

export type ClaimEvent = {
  kind: 'stand_down' | 'override'
  at: number
  agent: string
  topic: string
  holder: string
  /** Why the agent overrode. */
  reason?: string
}

/** Twice a claim's life. One that ends later than this was timed by a clock that has since been put back. */
const FURTHEST_END = 60 * MINUTE
const IS_LIVE = `(until > @now AND until < @now + ${FURTHEST_END})`

/** `json_patch` drops the nulls, so absent values come out undefined. */
const agentJson = (table: string): string => `json_patch('{}', json_object('name', ${table}.name,
  'id', ${table}.holder, 'conversation', ${table}.conversation, 'pid', ${table}.pid, 'parentPid', ${table}.parent_pid))`

/** Returns the claims that have not expired, oldest first, for settling who may work where. Show none of them as is. */
export function liveClaims(store: Store, now: number): Claim[] {
  return readClaims(store, now)
}

/** Returns the live claims as a reader may know them. A teammate knows of none. */
export function visibleClaims(scope: Scope, now: number): Claim[] {
  return asVisible(scope, readClaims(scope, now))
}

/** Returns some claims as a reader may know them. */
export function asVisible(scope: Scope, claims: readonly Claim[]): Claim[] {
  if (scope.reader === 'teammate') return []
  return claims.map((claim) => ({
    ...claim,
    topic: scope.reader === 'owner' ? claim.topic : publicTopic(claim, scope.namesMarkedPath),
    paths: claim.paths.filter((path) => mayName(scope, path)),
  }))
}

/** Returns a claim's topic, unless that is itself private: it holds a credential, or names a marked path. */
export function publicTopic({ secret, topic }: Claim, namesMarkedPath: Scope['namesMarkedPath']): string {
  return secret || namesMarkedPath?.(topic) ? 'other work' : topic
}

function readClaims(holder: Store | Scope, now: number): Claim[] {
  type Row = Omit<Claim, 'work' | 'secret'> & { work: string; secret: number }
  return sql(holder)
    .values<string>(
      `SELECT json_object('id', id, 'work', work, 'topic', topic, 'paths', json(paths), 'secret', secret,
         'since', since, 'until', until, 'holder', ${agentJson('c')},
         'overriders', json((SELECT json_group_array(${agentJson('v')}) FROM overrides v WHERE v.claim = c.id)))
       FROM claims c WHERE ${IS_LIVE} ORDER BY id`,
      { now },
    )
    .map((json) => JSON.parse(json) as Row)
    .map((row) => ({ ...row, work: row.work.split(' '), secret: row.secret === 1 }))
}

const agentValues = ({ id, conversation, pid, parentPid }: Holder): (string | number | null)[] => [
  id,
  conversation ?? null,
  pid ?? null,
  parentPid ?? null,
]

/** Returns the new claim's id. */
export function insertClaim(store: Store, claim: Omit<Claim, 'id' | 'overriders'>): number {
  const { work, topic, paths, secret, holder, since, until } = claim
  sql(store).run(`DELETE FROM claims WHERE NOT ${IS_LIVE}`, { now: since })
  return sql(store).run(
    `INSERT INTO claims (work, topic, paths, secret, name, holder, conversation, pid, parent_pid, since, until)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    work.join(' '),
    topic,
    JSON.stringify(paths),
    Number(secret),
    holder.name,
    ...agentValues(holder),
    since,
    until,
  ).id
}

/** Saves a claim's paths, holder and expiry. */
export function updateClaim(store: Store, { id, paths, holder, until }: Claim): void {
  sql(store).run(
    'UPDATE claims SET paths = ?, until = ?, holder = ?, conversation = ?, pid = ?, parent_pid = ? WHERE id = ?',
    JSON.stringify(paths),
    until,
    ...agentValues(holder),
    id,
  )
}

/** Moves a claim's expiry later, never earlier. */
export function extendClaim(store: Store, id: number, until: number): void {
  sql(store).run('UPDATE claims SET until = max(until, ?) WHERE id = ?', until, id)
}

export function deleteClaim(store: Store, id: number): void {
  sql(store).run('DELETE FROM claims WHERE id = ?', id)
}

export function addOverride(store: Store, claim: number, agent: Holder, reason: string): void {
  sql(store).run(
    `INSERT OR IGNORE INTO overrides (claim, name, holder, conversation, pid, parent_pid, reason)
     SELECT id, ?, ?, ?, ?, ?, ? FROM claims WHERE id = ?`,
    agent.name,
    ...agentValues(agent),
    reason,
    claim,
  )
}

type Untold = { topic: string; by: string; reason: string | null }

/** Returns who has overridden a holder's claims since this was last called for it. */
export function takeUntoldOverrides(store: Store, holder: string): Untold[] {
  const untold = (): Untold[] =>
    sql(store).all<Untold>(
      `SELECT c.topic, v.name AS "by", v.reason FROM claims c JOIN overrides v ON v.claim = c.id
       WHERE c.holder = @holder AND NOT v.told AND v.holder <> @holder ORDER BY v.rowid`,
      { holder },
    )
  // Nearly every call has none, and must not wait for the write lock.
  if (untold().length === 0) return []
  return store.write(() => {
    const taken = untold()
    sql(store).run(
      'UPDATE overrides SET told = 1 WHERE claim IN (SELECT id FROM claims WHERE holder = ?)',
      holder,
    )
    return taken
  })
}

export function recordClaimEvent(
  store: Store,
  { kind, at, agent, topic, holder, reason = '' }: ClaimEvent,
): void {
  const query = 'INSERT INTO journal (kind, at, author, text, detail) VALUES (?, ?, ?, ?, ?)'
  sql(store).run(query, kind, at, agent, reason, JSON.stringify({ topic, holder }))
}

/** Returns who last stood down or overrode, newest first. Only the owner is told. */
export function recentClaimEvents(scope: Scope, count: number): ClaimEvent[] {
  if (scope.reader !== 'owner') return []
  return sql(scope)
    .all<Required<ClaimEvent>>(
      `SELECT kind, at, author AS agent, detail ->> 'topic' AS topic, detail ->> 'holder' AS holder, text AS reason
       FROM journal WHERE passage IS NULL ORDER BY entry DESC LIMIT ?`,
      count,
    )
    .map(({ reason, ...event }) => (reason ? { ...event, reason } : event))
}
