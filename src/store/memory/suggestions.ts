import { gate, PASSAGES } from './gate'
import type { Scope } from './scope'
import { sql } from './sql'
import type { Store } from './store'

export type Verdict = 'kept' | 'dismissed'

/** Something that waits for the person's word. */
export type Suggestion<Detail = unknown> = {
  id: string
  kind: string
  at: number
  author: string
  text: string
  detail: Detail
  /** The `seq` of each passage that it is about. It is hidden, retired and purged with any of them. */
  subjects: number[]
  verdict?: Verdict | null
}

export type SuggestionQuery = {
  kind?: string | undefined
  /** How many of the newest; all by default. */
  count?: number | undefined
  /** Those that were kept or dismissed too. */
  settled?: boolean | undefined
}

/** Stores a suggestion, unless one with its id was made before. Returns whether it is new. */
export function addSuggestion(store: Store, suggestion: Suggestion): boolean {
  const { id, kind, at, author, text, detail, subjects } = suggestion
  const seq = sql(store).value<number>(
    `INSERT INTO suggestions (id, kind, at, author, text, detail) VALUES (?, ?, ?, ?, ?, ?)
     ON CONFLICT DO NOTHING RETURNING seq`,
    id,
    kind,
    Math.round(at),
    author,
    text,
    JSON.stringify(detail ?? null),
  )
  if (seq === undefined) return false
  for (const passage of new Set(subjects))
    sql(store).run('INSERT INTO suggestion_subjects VALUES (?, ?)', seq, passage)
  return true
}

/** Returns the unsettled suggestions whose subjects the reader sees, newest first. */
export function openSuggestions<Detail>(
  scope: Scope,
  { kind, count = -1, settled = false }: SuggestionQuery = {},
): Suggestion<Detail>[] {
  const { where, values } = gate(scope)
  const rows = sql(scope).all<Omit<Suggestion<string>, 'subjects'> & { subjects: string }>(
    `SELECT g.id, g.kind, g.at, g.author, g.text, g.detail, g.verdict,
       (SELECT json_group_array(passage) FROM suggestion_subjects WHERE suggestion = g.seq) AS subjects
     FROM suggestions g WHERE ${settled ? 'true' : 'g.verdict IS NULL'} ${kind === undefined ? '' : 'AND g.kind = @kind'} AND NOT EXISTS (
       SELECT 1 FROM suggestion_subjects u WHERE u.suggestion = g.seq
         AND NOT EXISTS (SELECT 1 FROM ${PASSAGES} WHERE p.seq = u.passage AND ${where}))
     ORDER BY g.at DESC, g.seq DESC LIMIT @count`,
    { ...values, count, ...(kind !== undefined && { kind }) },
  )
  return rows.map((row) => ({ ...row, detail: JSON.parse(row.detail), subjects: JSON.parse(row.subjects) }))
}

/** Records the person's word on a suggestion, so that it is not made again. */
export function settleSuggestion(store: Store, id: string, verdict: Verdict): void {
  sql(store).run('UPDATE suggestions SET verdict = ? WHERE id = ?', verdict, id)
}

/** Deletes a suggestion that the person has not settled. */
export function withdrawSuggestion(store: Store, id: string): void {
  sql(store).run('DELETE FROM suggestions WHERE id = ? AND verdict IS NULL', id)
}
