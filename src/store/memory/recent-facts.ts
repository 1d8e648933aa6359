import type { Filter } from './gate'
import { gate, PASSAGES } from './gate'
import type { Passage } from './passage'
import { passagesBySeq } from './read-passages'
import type { Scope } from './scope'
import { sql } from './sql'

/** Returns the current facts of one kind that the reader sees, newest first. Notes are not among them. */
export function recentFacts(scope: Scope, kind: string, count: number): Passage[] {
  const seqs = newest<number>(scope, 'p.seq', kind, count)
  return seqs.length > 0 ? passagesBySeq(scope, seqs).sort((a, b) => b.at - a.at || b.seq - a.seq) : []
}

/** Returns just the words of such facts, retired ones too. */
export function factTexts(scope: Scope, kind: string, count: number): string[] {
  const text = '(SELECT text FROM journal WHERE passage = p.seq)'
  return newest<string>(scope, text, kind, count, { archived: true })
}

function newest<Value>(scope: Scope, column: string, kind: string, count: number, filter?: Filter): Value[] {
  const { where, values } = gate(scope, filter)
  return sql(scope).values<Value>(
    `SELECT ${column} FROM facts f CROSS JOIN ${PASSAGES}
     WHERE f.kind = @kind AND p.seq = f.passage AND p.seq NOT IN (SELECT fact FROM notes) AND ${where}
     ORDER BY p.at DESC, p.seq DESC LIMIT @count`,
    { ...values, kind, count },
  )
}
