import type { SourceKind } from '../../reply'
import { SPARSE } from './gaps'
import { type Filter, gate, PASSAGES } from './gate'
import type { Scope } from './scope'
import { sql } from './sql'

/** Whole commits, files, facts and symbols; for sessions, turns. */
export type KindCounts = Record<SourceKind, number>

export type TierCounts = { journal: number; warm: number; hot: number; reference: number; archive: number }

/** Returns how much of each kind the reader sees. */
export function countVisible(scope: Scope, filter?: Filter): KindCounts {
  const { where, values } = gate(scope, filter)
  const rows = sql(scope).all<{ kind: SourceKind; count: number }>(
    `SELECT p.kind, count(DISTINCT iif(p.kind IN ('commit', 'file'), o.id, p.seq)) AS count
     FROM ${PASSAGES} WHERE ${where} GROUP BY p.kind`,
    values,
  )
  const counts: KindCounts = { commit: 0, session: 0, file: 0, symbol: 0, fact: 0 }
  for (const { kind, count } of rows) counts[kind] = count
  return counts
}

/** Returns how many of the owner's files were not read, by reason. */
export function countSkipped(scope: Scope): Record<string, number> {
  if (scope.reader !== 'owner') return {}
  const rows = sql(scope).all<{ skipped: string; count: number }>(
    `SELECT skipped, count(*) AS count FROM tree_files f JOIN origins o ON o.id = f.origin
     WHERE f.tree = ? AND skipped <> ? GROUP BY skipped`,
    scope.worktree,
    SPARSE,
  )
  return Object.fromEntries(rows.map(({ skipped, count }) => [skipped, count]))
}

/** Returns the size of each tier. Only the owner is told: the totals include private passages. */
export function countTiers(scope: Scope, now: number): TierCounts {
  const count = (from: string): number =>
    (scope.reader === 'owner' && sql(scope).value<number>(`SELECT count(*) FROM ${from}`)) || 0
  return {
    journal: count('journal'),
    warm:
      count("origins WHERE kind = 'file' AND skipped IS NULL") +
      count('symbols') +
      count('(SELECT DISTINCT key FROM facts WHERE key IS NOT NULL)'),
    hot: count(`claims WHERE until > ${Math.round(now)}`),
    reference: count('reference'),
    archive: count('(SELECT DISTINCT passage FROM archive WHERE restored_at IS NULL)'),
  }
}
