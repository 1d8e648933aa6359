import { type Filter, gate, PASSAGES } from './gate'
import type { Scope } from './scope'
import { sql } from './sql'

/** A turn without its text. */
export type TurnPlace = { seq: number; author: string | null }

export type Side = 'before' | 'after'

/**
 * Returns the `count` nearest turns on one side of a turn that the reader sees, nearest first. It reads no further,
 * since a session may have many thousands. Failures and to-do lists have no author.
 */
export function turnsBeside(
  scope: Scope,
  seq: number,
  { side, count, filter }: { side: Side; count: number; filter?: Filter },
): TurnPlace[] {
  const { where, values } = gate(scope, filter)
  const [beyond, order] = side === 'after' ? ['>', 'ASC'] : ['<', 'DESC']
  return sql(scope).all<TurnPlace>(
    `SELECT p.seq, (SELECT author FROM journal WHERE passage = p.seq AND coalesce(p.part, 'plan') = 'plan' ORDER BY entry LIMIT 1) AS author
     FROM passages turn CROSS JOIN origins own ON own.id = turn.origin CROSS JOIN origins o CROSS JOIN passages p ON p.origin = o.id
     WHERE turn.seq = @seq AND own.kind = 'session' AND o.kind = 'session' AND o.ref = own.ref AND o.at ${beyond}= own.at
       AND (o.at, o.id, p.at, p.seq) ${beyond} (own.at, own.id, turn.at, turn.seq) AND ${where}
     ORDER BY o.at ${order}, o.id ${order}, p.at ${order}, p.seq ${order} LIMIT ${count}`,
    { ...values, seq },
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
