import type { Passage } from './passage'
import { selectPassages } from './read-passages'
import type { Scope } from './scope'
import { sql } from './sql'
import type { Store } from './store'

/** What calls to a model cost, as far as the client said. */
export type Spent = { calls: number; inputTokens: number; outputTokens: number; dollars?: number }

export type Run = {
  id: number
  at: number
  agent: string
  /** A run that failed or was killed stays `unfinished`. */
  status: 'unfinished' | 'applied' | 'undone'
  error: string | null
  spent: Spent
}

export function addRun(store: Store, { at, agent, spent }: Pick<Run, 'at' | 'agent' | 'spent'>): number {
  const query = "INSERT INTO distill_runs (at, agent, status, spent) VALUES (?, ?, 'unfinished', ?)"
  return sql(store).run(query, Math.round(at), agent, JSON.stringify(spent)).id
}

export function updateRun(
  store: Store,
  id: number,
  { status, error, spent }: Partial<Pick<Run, 'status' | 'error' | 'spent'>>,
): void {
  sql(store).run(
    'UPDATE distill_runs SET status = coalesce(?, status), error = coalesce(?, error), spent = coalesce(?, spent) WHERE id = ?',
    status ?? null,
    error ?? null,
    spent ? JSON.stringify(spent) : null,
    id,
  )
}

/** Returns the newest runs, newest first, of one status or of any. */
export function latestRuns(store: Store, count: number, status?: Run['status']): Run[] {
  const query = 'SELECT * FROM distill_runs WHERE status = coalesce(?, status) ORDER BY id DESC LIMIT ?'
  return sql(store)
    .all<Omit<Run, 'spent'> & { spent: string }>(query, status ?? null, count)
    .map((row) => ({ ...row, spent: JSON.parse(row.spent) }))
}

/** Returns the speech and plans that the reader sees and no model has answered for, oldest first. */
export function unsentTurns(scope: Scope, { since, undone }: { since: number; undone: boolean }): Passage[] {
  const where = `o.kind = 'session' AND coalesce(p.part, 'plan') = 'plan' AND NOT EXISTS (
    SELECT 1 FROM distilled_turns d JOIN distill_runs r ON r.id = d.run
    WHERE d.turn = p.seq ${undone ? "AND r.status <> 'undone'" : ''})`
  return selectPassages(scope, { where, rest: 'ORDER BY p.at, p.seq', filter: { since } })
}

/** Notes that a turn was answered for, and keeps what was found until a run is applied. A purged turn is passed over. */
export function markSent(store: Store, run: number, turn: number, found: readonly object[]): void {
  sql(store).run(
    'INSERT OR REPLACE INTO distilled_turns SELECT seq, ?, ? FROM passages WHERE seq = ?',
    run,
    JSON.stringify(found),
    turn,
  )
}

/** Returns the visible turns whose findings have not been applied, oldest first. */
export function waitingTurns<Found>(scope: Scope): { turn: Passage; found: Found[] }[] {
  const where = 'p.seq IN (SELECT turn FROM distilled_turns WHERE waiting IS NOT NULL)'
  return selectPassages(scope, { where, rest: 'ORDER BY p.at, p.seq' }).map((turn) => ({
    turn,
    found: JSON.parse(
      sql(scope).value<string>('SELECT waiting FROM distilled_turns WHERE turn = ?', turn.seq) ?? '[]',
    ),
  }))
}

/** Marks a run applied. It takes over the turns of the unfinished runs before it. */
export function finishRun(store: Store, run: number): void {
  sql(store).run('UPDATE distilled_turns SET run = ?, waiting = NULL WHERE waiting IS NOT NULL', run)
  updateRun(store, run, { status: 'applied' })
}

/** Returns the facts that were distilled from a run's turns, retired ones too. */
export function factsOfRun(scope: Scope, run: number): Passage[] {
  const where = `p.seq IN (SELECT passage FROM facts) AND p.within IN (
    SELECT turn.id FROM distilled_turns d JOIN passages turn ON turn.seq = d.turn WHERE d.run = @run)`
  return selectPassages(scope, { where, values: { run }, rest: 'ORDER BY p.seq', filter: { archived: true } })
}

/** Deletes a run's suggestions that the person has not settled. Returns how many. */
export function withdrawSuggestionsOf(store: Store, run: number): number {
  return sql(store).values(
    "DELETE FROM suggestions WHERE verdict IS NULL AND detail ->> 'run' = ? RETURNING seq",
    run,
  ).length
}

/** Returns whether some fact is retired in favour of this one. */
export function hasReplaced(store: Store, { seq }: Passage): boolean {
  return (
    sql(store).value('SELECT 1 FROM archive WHERE successor = ? AND restored_at IS NULL', seq) !== undefined
  )
}
