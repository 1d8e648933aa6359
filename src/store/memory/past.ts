import { reference } from '../settings'
import { commandId } from './failures'
import type { Passage } from './passage'
import { selectPassages } from './read-passages'
import type { Scope } from './scope'
import { sql } from './sql'

/** Returns the facts that were current at a moment. A distilled one is dated as its turn is, so its run must be past too. */
export function factsAsOf(scope: Scope, asOf: number): Passage[] {
  const where = `p.within IS NULL OR p.within IN (
    SELECT turn.id FROM distilled_turns d JOIN passages turn ON turn.seq = d.turn JOIN distill_runs r ON r.id = d.run
    WHERE r.at <= @asOf)`
  return selectPassages(scope, {
    where,
    values: { asOf },
    rest: 'ORDER BY p.seq',
    filter: { kinds: ['fact'], asOf },
  })
}

/** Returns the turns that had been said by a moment, in order. */
export function turnsAsOf(scope: Scope, asOf: number): Passage[] {
  return selectPassages(scope, {
    where: 'true',
    rest: 'ORDER BY p.at, p.seq',
    filter: { kinds: ['session'], asOf },
  })
}

/** Returns the paths that a visible turn's exchange touched, if it was answered and over by then. A touch has no time of its own. */
export function touchesAsOf(
  scope: Scope,
  { origin, paths }: Passage,
  asOf: number,
): { path: string; edited: boolean }[] {
  const query = `SELECT t.path, op.edited FROM origin_paths op JOIN paths t ON t.id = op.path
    WHERE op.origin = @origin AND (
      SELECT max(p.at) <= @asOf AND count(DISTINCT j.author) > 1 FROM passages p JOIN journal j ON j.passage = p.seq
      WHERE p.origin = @origin)`
  return sql(scope)
    .all<{ path: string; edited: number }>(query, { origin, asOf })
    .filter(({ path }) => paths.includes(path))
    .map(({ path, edited }) => ({ path, edited: edited === 1 }))
}

/** Returns the command of a visible `error` passage and when it next succeeded, if it had by then. */
export function mendedAsOf(
  scope: Scope,
  { part, ref, at, text }: Passage,
  asOf: number,
): { command: string; at: number } | undefined {
  const command = part === 'error' ? /^\$ (.*)/.exec(text)?.[1] : undefined
  if (command === undefined) return undefined
  const id = commandId({ key: reference.get<string>(sql(scope), 'key') ?? '' }, ref, command)
  const query = 'SELECT min(at) FROM successes WHERE command = ? AND at > ? AND at <= ?'
  const mended = sql(scope).value<number | null>(query, id, at, asOf)
  return mended ? { command, at: mended } : undefined
}
