import type { Filter } from './gate'
import { gate } from './gate'
import type { Passage, SessionPart } from './passage'
import { selectPassages } from './read-passages'
import type { Scope } from './scope'
import { sql } from './sql'
import type { Store } from './store'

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
  const query = `SELECT o.at FROM origins o CROSS JOIN passages p ON p.origin = o.id
    WHERE o.kind = 'session' AND ${where} ORDER BY o.at DESC LIMIT 1`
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
      ? ["origins o CROSS JOIN passages p ON p.origin = o.id WHERE o.kind = 'session'", 'o.at']
      : ['passages p CROSS JOIN origins o ON o.id = p.origin WHERE p.branch = @branch', 'p.at']
  return sql(scope).values<string>(
    `SELECT DISTINCT o.ref FROM ${from} AND ${where} ORDER BY ${order} DESC LIMIT @count`,
    { ...values, count, ...(branch !== undefined && { branch }) },
  )
}

/** Returns the branches that the reader sees sessions on since a time, the latest first. */
export function branchesSince(scope: Scope, since: number, count: number): string[] {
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
  return names.filter((name) => !scope.namesMarkedPath?.(name)).slice(0, count)
}

/** Returns up to two visible sessions whose id starts so, which is enough to tell whether it names one. */
export function sessionsStartingWith(scope: Scope, prefix: string): string[] {
  const { where, values } = gate(scope)
  return sql(scope).values<string>(
    `SELECT DISTINCT o.ref FROM origins o CROSS JOIN passages p ON p.origin = o.id
     WHERE o.kind = 'session' AND o.ref >= @prefix AND o.ref < @prefix || char(0x10ffff) AND ${where}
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
  filter?: Filter | undefined
}

/** Returns visible passages of a session, counted from one of its ends and in that order. */
export function turnsOf(
  scope: Scope,
  session: string,
  { of, from, count, skip = 0, filter }: TurnQuery,
): Passage[] {
  const way = from === 'start' ? 'ASC' : 'DESC'
  return selectPassages(scope, {
    where: "o.kind = 'session' AND o.ref = @session AND (@of IS NULL OR coalesce(p.part, j.author) = @of)",
    values: { session, of: of ?? null, count, skip },
    rest: `ORDER BY o.at ${way}, p.at ${way}, p.seq ${way} LIMIT @count OFFSET @skip`,
    filter,
  })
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
