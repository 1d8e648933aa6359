import { type Filter, gate, PASSAGES } from './gate'
import type { Scope } from './scope'
import { sql } from './sql'

/** A turn without its text. */
export type TurnPlace = { seq: number; author: string | null }

/** Returns who spoke when in a session, among the turns that the reader sees. Failures and to-do lists have no author. */
export function outlineOfSession(scope: Scope, session: string, filter?: Filter): TurnPlace[] {
  const { where, values } = gate(scope, filter)
  return sql(scope).all<TurnPlace>(
    `SELECT p.seq, (SELECT author FROM journal WHERE passage = p.seq AND coalesce(p.part, 'plan') = 'plan' ORDER BY entry LIMIT 1) AS author
     FROM ${PASSAGES} WHERE o.kind = 'session' AND o.ref = @session AND ${where} ORDER BY +p.at, +p.seq`,
    { ...values, session },
  )
}

/** Returns which of these passages are to-do lists that the reader sees a later version of. */
export function outdatedLists(scope: Scope, seqs: readonly number[], { asOf }: Filter): number[] {
  const { where, values } = gate(scope, { asOf })
  return sql(scope).values<number>(
    `SELECT list.seq FROM json_each(@seqs) wanted CROSS JOIN passages list ON list.seq = wanted.value
     CROSS JOIN origins exchange ON exchange.id = list.origin
     WHERE list.part = 'todos' AND EXISTS (
       SELECT 1 FROM ${PASSAGES} WHERE o.kind = 'session' AND o.ref = exchange.ref AND p.part = 'todos'
       AND (p.at, p.seq) > (list.at, list.seq) AND ${where})`,
    { ...values, seqs: JSON.stringify(seqs) },
  )
}
