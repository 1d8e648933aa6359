import type { Database } from '../database'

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
  /** The topic's stems, sorted. */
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

/** `json_patch` drops the nulls, so absent values come out undefined. */
const agentJson = (table: string): string => `json_patch('{}', json_object('name', ${table}.name,
  'id', ${table}.holder, 'conversation', ${table}.conversation, 'pid', ${table}.pid, 'parentPid', ${table}.parent_pid))`

/** Returns the claims that have not expired, oldest first. */
export function liveClaims(db: Database, now: number): Claim[] {
  type Row = Omit<Claim, 'work' | 'secret'> & { work: string; secret: number }
  return db
    .values<string>(
      `SELECT json_object('id', id, 'work', work, 'topic', topic, 'paths', json(paths), 'secret', secret,
         'since', since, 'until', until, 'holder', ${agentJson('c')},
         'overriders', json((SELECT json_group_array(${agentJson('v')}) FROM overrides v WHERE v.claim = c.id)))
       FROM claims c WHERE until > ? ORDER BY id`,
      now,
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

export function insertClaim(db: Database, claim: Omit<Claim, 'id' | 'overriders'>): void {
  const { work, topic, paths, secret, holder, since, until } = claim
  db.run('DELETE FROM claims WHERE until <= ?', since)
  db.run(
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
  )
}

/** Saves a claim's paths, holder and expiry. */
export function updateClaim(db: Database, { id, paths, holder, until }: Claim): void {
  db.run(
    'UPDATE claims SET paths = ?, until = ?, holder = ?, conversation = ?, pid = ?, parent_pid = ? WHERE id = ?',
    JSON.stringify(paths),
    until,
    ...agentValues(holder),
    id,
  )
}

/** Moves a claim's expiry later, never earlier. */
export function extendClaim(db: Database, id: number, until: number): void {
  db.run('UPDATE claims SET until = max(until, ?) WHERE id = ?', until, id)
}

export function deleteClaim(db: Database, id: number): void {
  db.run('DELETE FROM claims WHERE id = ?', id)
}

export function addOverride(db: Database, claim: number, agent: Holder): void {
  db.run(
    'INSERT OR IGNORE INTO overrides SELECT id, ?, ?, ?, ?, ? FROM claims WHERE id = ?',
    agent.name,
    ...agentValues(agent),
    claim,
  )
}

export function recordClaimEvent(
  db: Database,
  { kind, at, agent, topic, holder, reason = '' }: ClaimEvent,
): void {
  const sql = 'INSERT INTO journal (kind, at, author, text, detail) VALUES (?, ?, ?, ?, ?)'
  db.run(sql, kind, at, agent, reason, JSON.stringify({ topic, holder }))
}

/** Returns who last stood down or overrode, newest first. For the owner only. */
export function recentClaimEvents(db: Database, count: number): ClaimEvent[] {
  return db
    .all<Required<ClaimEvent>>(
      `SELECT kind, at, author AS agent, detail ->> 'topic' AS topic, detail ->> 'holder' AS holder, text AS reason
       FROM journal WHERE passage IS NULL ORDER BY entry DESC LIMIT ?`,
      count,
    )
    .map(({ reason, ...event }) => (reason ? { ...event, reason } : event))
}
