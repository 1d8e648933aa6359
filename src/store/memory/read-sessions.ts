import type { Filter } from './gate'
import { gate } from './gate'
import type { Passage, SessionPart } from './passage'
import { branchShown, passagesBySeq, selectPassages } from './read-passages'
import type { Scope } from './scope'
import { sql } from './sql'
import type { Store } from './store'

const SESSION_PASSAGES = "origins o CROSS JOIN passages p ON p.origin = o.id WHERE o.kind = 'session'"

/** Returns a number that grows whenever a passage is stored. It is for bookmarks, and is never shown. */
export function latestSeq(store: Store): number {
  return sql(store).value<number | null>('SELECT max(seq) FROM passages') ?? 0
}

/** Returns what the person said among the passages stored after one `seq` and up to another, forgotten turns too. */
export function personTurnsBetween(scope: Scope, after: number, last: number): Passage[] {
  return selectPassages(scope, {
    where: "p.seq > @after AND p.seq <= @last AND p.kind = 'session' AND j.author = 'person'",
    values: { after, last },
    rest: 'ORDER BY p.seq',
    filter: { archived: true },
  })
}

/** Returns when the newest exchange that the reader sees began, or 0. */
export function lastTurnAt(scope: Scope): number {
  const { where, values } = gate(scope)
  const query = `SELECT o.at FROM ${SESSION_PASSAGES} AND ${where} ORDER BY o.at DESC LIMIT 1`
  return sql(scope).value<number>(query, values) ?? 0
}

export type SessionQuery = {
  count: number
  /** Only sessions that were on this branch at some time. */
  branch?: string | undefined
  filter?: Filter | undefined
}

/** Returns the ids of the sessions that the reader sees, the one most lately at work first. */
export function recentSessions(scope: Scope, { count, branch, filter }: SessionQuery): string[] {
  const { where, values } = gate(scope, filter)
  const [from, order] =
    branch === undefined
      ? [SESSION_PASSAGES, 'o.at']
      : ['passages p CROSS JOIN origins o ON o.id = p.origin WHERE p.branch = @branch', 'p.at']
  return sql(scope).values<string>(
    `SELECT DISTINCT o.ref FROM ${from} AND ${where} ORDER BY ${order} DESC LIMIT @count`,
    { ...values, count, ...(branch !== undefined && { branch }) },
  )
}

/** Returns the branches that the reader sees sessions on since a time, the latest first. */
export function branchesSince(scope: Scope, since: number): string[] {
  if (scope.reader === 'teammate') return []
  const { where, values } = gate(scope)
  // Hops from one name to the next in the index, so the cost is by branches and not by turns.
  const names = sql(scope).values<string>(
    `WITH RECURSIVE named (branch) AS (
       SELECT min(branch) FROM passages WHERE branch IS NOT NULL
       UNION ALL SELECT (SELECT min(branch) FROM passages WHERE branch > named.branch) FROM named WHERE branch IS NOT NULL)
     SELECT branch FROM (SELECT branch, (
       SELECT p.at FROM passages p CROSS JOIN origins o ON o.id = p.origin
       WHERE p.branch = named.branch AND p.at >= @since AND ${where} ORDER BY p.at DESC LIMIT 1) AS at FROM named)
     WHERE at IS NOT NULL ORDER BY at DESC, branch`,
    { ...values, since },
  )
  return names.filter((name) => branchShown(scope, name))
}

/** Returns up to two visible sessions whose id starts so, which is enough to tell whether it names one. */
export function sessionsStartingWith(scope: Scope, prefix: string): string[] {
  const { where, values } = gate(scope)
  return sql(scope).values<string>(
    `SELECT DISTINCT o.ref FROM ${SESSION_PASSAGES}
     AND o.ref >= @prefix AND o.ref < @prefix || char(0x10ffff) AND ${where}
     ORDER BY o.ref LIMIT 2`,
    { ...values, prefix },
  )
}

export type TurnQuery = {
  /** Whose speech, or which other part. All by default. */
  of?: 'person' | 'assistant' | SessionPart
  from: 'start' | 'end'
  count: number
  skip?: number
}

/** Returns the visible passages of a session that each query asks for, in the order that it counts them. */
export function turnsOf(
  scope: Scope,
  session: string,
  queries: readonly TurnQuery[],
  filter?: Filter,
): Passage[][] {
  const { where, values } = gate(scope, filter)
  // Numbers first, so that no text is read only to be sorted away.
  const found = queries.map(({ of, from, count, skip = 0 }) => {
    const way = from === 'start' ? 'ASC' : 'DESC'
    return sql(scope).values<number>(
      `SELECT p.seq FROM ${SESSION_PASSAGES} AND o.ref = @session AND (@of IS NULL OR p.part = @of OR p.part IS NULL
         AND @of IN ('person', 'assistant') AND @of = (SELECT author FROM journal WHERE passage = p.seq)) AND ${where}
       ORDER BY o.at ${way}, p.at ${way}, p.seq ${way} LIMIT @count OFFSET @skip`,
      { ...values, session, of: of ?? null, count, skip },
    )
  })
  const bySeq = new Map(passagesBySeq(scope, found.flat(), filter).map((turn) => [turn.seq, turn]))
  return found.map((seqs) => seqs.flatMap((seq) => bySeq.get(seq) ?? []))
}

export type SessionEnd = { session: string; at: number; branch: string | null }

/** Returns when and on which branch the reader last sees each of these sessions, the latest first. */
export function endsOf(scope: Scope, sessions: readonly string[]): SessionEnd[] {
  const { where, values } = gate(scope)
  const last = (column: string): string => `(SELECT ${column} FROM ${SESSION_PASSAGES} AND o.ref = given.value
    AND ${where} ORDER BY o.at DESC, p.at DESC, p.seq DESC LIMIT 1)`
  return sql(scope)
    .all<SessionEnd>(
      `SELECT given.value AS session, ${last('p.at')} AS at, ${last('p.branch')} AS branch
       FROM json_each(@sessions) given ORDER BY 2 DESC, given.key`,
      { ...values, sessions: JSON.stringify(sessions) },
    )
    .map((end) => ({ ...end, branch: branchShown(scope, end.branch) }))
}

/** Returns the files that a session edited in exchanges that the reader sees, each with when the last of those began. */
export function editsOf(scope: Scope, session: string, filter?: Filter): { path: string; at: number }[] {
  const { where, pathShown, values } = gate(scope, filter)
  return sql(scope).all(
    `SELECT t.path, max(o.at) AS at FROM origins o CROSS JOIN origin_paths op ON op.origin = o.id
     CROSS JOIN paths t ON t.id = op.path
     WHERE o.kind = 'session' AND o.ref = @session AND op.edited AND ${pathShown}
       AND EXISTS (SELECT 1 FROM passages p WHERE p.origin = o.id AND ${where})
     GROUP BY t.path ORDER BY t.path`,
    { ...values, session },
  )
}
