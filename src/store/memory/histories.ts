import { CHANGED_AT } from './schema/brief'
import type { Scope } from './scope'
import { sql } from './sql'
import type { Store } from './store'

/** How far one transcript, or one database of them, was read. */
export type HistoryMark = {
  file: string
  /** The session within a database, or ''. */
  part: string
  host: string
  stamp: string
  elsewhere: boolean
  /** Where to go on from, or ''. */
  bookmark: string
  silent: boolean
  skipped: number
  error?: string | undefined
}

/** What one host's history has given this repo. */
export type HistoryStatus = {
  host: string
  sessions: number
  turns: number
  /** When knos last read anything new in it. */
  lastRead: string
  /** Broken records that were passed over. */
  skipped: number
  /** Files with content that gave nothing, which is how a change of format shows. */
  silent: string[]
  unreadable: { file: string; error: string }[]
}

/** Returns the stamp that each file had when it was read, apart for those of other repos. */
export function historyStamps(store: Store): Record<'own' | 'elsewhere', Map<string, string>> {
  const stamps = (elsewhere: number): Map<string, string> => {
    // One JSON value crosses into JavaScript several times faster than thousands of rows.
    const query =
      "SELECT json_group_array(json_array(file, stamp)) FROM histories WHERE part = '' AND elsewhere = ?"
    return new Map(JSON.parse(sql(store).value<string>(query, elsewhere) ?? '[]'))
  }
  return { own: stamps(0), elsewhere: stamps(1) }
}

export function readHistoryMark(
  store: Store,
  file: string,
  part: string,
): { stamp: string; elsewhere: number; bookmark: string } | undefined {
  return sql(store).get(
    'SELECT stamp, elsewhere, bookmark FROM histories WHERE file = ? AND part = ?',
    file,
    part,
  )
}

export function writeHistoryMark(store: Store, mark: HistoryMark, now: number): void {
  const { file, part, host, stamp, elsewhere, bookmark, silent, skipped, error } = mark
  sql(store).run(
    'INSERT OR REPLACE INTO histories VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',

    file,
    part,
    host,
    stamp,
    Number(elsewhere),
    bookmark,
    Number(silent),
    skipped,
    error ?? null,
    Math.round(now),
  )
}

/** Forgets how far a file was read. What was read from it stays. */
export function dropHistoryMarks(store: Store, file: string): void {
  sql(store).run('DELETE FROM histories WHERE file = ?', file)
}

/** Returns whether any part of a session is in this memory. */
export function hasSession(store: Store, session: string): boolean {
  return sql(store).value("SELECT 1 FROM origins WHERE kind = 'session' AND ref = ?", session) !== undefined
}

/** Has the next thorough look read again the histories that were taken for another repo's. */
export function reconsiderOtherHistories(store: Store): void {
  sql(store).run(
    "UPDATE histories SET stamp = '' WHERE elsewhere OR part = '' AND file IN (SELECT file FROM histories WHERE elsewhere)",
  )
}

/** Returns whether anything in this memory rests on a path, or on one below it. */
export function hasPath(store: Store, path: string): boolean {
  const query =
    "SELECT 1 FROM paths WHERE path = @path OR path >= @path || '/' AND path < @path || '0' LIMIT 1"
  return sql(store).value(query, { path }) !== undefined
}

/** Returns whether this memory has a commit. A short hash could be chance, so the subject must match too. */
export function hasCommit(store: Store, { hash, subject = '' }: { hash: string; subject?: string }): boolean {
  const query = `SELECT 1 FROM origins o JOIN passages p ON p.origin = o.id JOIN journal j ON j.passage = p.seq
    WHERE o.kind = 'commit' AND o.ref >= @hash AND o.ref < @hash || 'g'
      AND (o.ref = @hash OR @subject <> '' AND instr(j.text, @subject) = 1)`
  return sql(store).value(query, { hash, subject }) !== undefined
}

/** Returns the status of each host that has a history. Only the owner is told: it counts private turns. */
export function historyStatus(scope: Scope): HistoryStatus[] {
  if (scope.reader !== 'owner') return []
  const turns =
    "FROM origins o JOIN passages p ON p.origin = o.id WHERE o.kind = 'session' AND o.host = h.host"
  return sql(scope)
    .values<string>(
      `SELECT json_object('host', host, 'skipped', sum(skipped),
         'lastRead', strftime('%Y-%m-%dT%H:%M:%SZ', max(read_at) / 1000, 'unixepoch'),
         'sessions', (SELECT count(DISTINCT o.ref) ${turns}), 'turns', (SELECT count(*) ${turns}),
         'silent', json_group_array(DISTINCT file) FILTER (WHERE silent),
         'unreadable', json_group_array(json_object('file', file, 'error', error)) FILTER (WHERE error IS NOT NULL))
       FROM histories h GROUP BY host`,
    )
    .map((json) => JSON.parse(json) as HistoryStatus)
}

/** Returns `historyStamps` for a glance: all but the last few of this repo's finished transcripts count as elsewhere. */
export function latestHistoryStamps(store: Store, count: number): ReturnType<typeof historyStamps> {
  const ours =
    "SELECT file, stamp FROM histories INDEXED BY histories_by_change WHERE part = '' AND elsewhere = 0"
  const open = sql(store).all<{ file: string; stamp: string }>(
    `${ours} AND (stamp = '' OR substr(file, -2) = 'db') UNION ALL SELECT * FROM (${ours} ORDER BY ${CHANGED_AT} DESC LIMIT ?)`,
    count,
  )
  const own = new Map(open.map(({ file, stamp }) => [file, stamp]))
  const files = sql(store).value<string | null>(
    "SELECT group_concat(file, char(10)) FROM histories WHERE part = ''",
  )
  const elsewhere = new Map<string, string>()
  for (const file of files?.split('\n') ?? []) if (!own.has(file)) elsewhere.set(file, '')
  return { own, elsewhere }
}

/** Returns when the last exchange of any session began. */
export function latestExchangeAt(store: Store): number | undefined {
  return sql(store).value<number | null>("SELECT max(at) FROM origins WHERE kind = 'session'") ?? undefined
}
