import { isShaPrefix } from '../../text/sha-prefix'
import type { SqlValue } from '../database'
import { branchColumns } from './branches'
import { type Filter, gate, PASSAGES } from './gate'
import { PASSAGE_COLUMNS, PASSAGE_DETAILS, type Passage, type PassageRow, toPassage } from './passage'
import type { Scope } from './scope'
import { sql } from './sql'

export type Selection = {
  /** SQL over `p`, `o` and the tables of `PASSAGE_DETAILS`. */
  where: string
  values?: Record<string, SqlValue>
  /** ORDER BY and LIMIT. */
  rest?: string
  filter?: Filter | undefined
}

/** Returns the passages that match and that the reader sees. The other readers here are built on it. */
export function selectPassages(scope: Scope, { where, values, rest = '', filter }: Selection): Passage[] {
  const visible = gate(scope, filter)
  const paths = `(SELECT json_group_array(t.path) FROM origin_paths op JOIN paths t ON t.id = op.path
    WHERE op.origin = o.id AND ${visible.pathShown})`
  return sql(scope)
    .all<PassageRow>(
      `SELECT ${PASSAGE_COLUMNS}, ${branchColumns(scope)}, ${paths} AS paths FROM ${PASSAGES} ${PASSAGE_DETAILS}
       WHERE (${where}) AND ${visible.where} ${rest}`,
      { ...values, ...visible.values },
    )
    .map((row) =>
      toPassage({
        ...row,
        branch: branchShown(scope, row.branch),
        otherBranch: row.otherBranch ? (branchShown(scope, row.otherBranch) ?? '') : null,
      }),
    )
}

/** Returns a branch's name if the reader may know it. */
export function branchShown({ reader, namesMarkedPath }: Scope, branch: string | null): string | null {
  return branch && reader !== 'teammate' && !namesMarkedPath?.(branch) ? branch : null
}

export function allPassages(scope: Scope, filter?: Filter): Passage[] {
  return selectPassages(scope, { where: 'true', filter })
}

export function passagesBySeq(scope: Scope, seqs: readonly number[], filter?: Filter): Passage[] {
  const where = 'p.seq IN (SELECT value FROM json_each(@seqs))'
  return selectPassages(scope, { where, values: { seqs: JSON.stringify(seqs) }, filter })
}

/** Returns the passage with this id. A hidden id behaves as an unknown one. */
export function passageById(scope: Scope, id: string, filter?: Filter): Passage | undefined {
  return selectPassages(scope, { where: 'p.id = @id', values: { id }, rest: 'LIMIT 1', filter })[0]
}

/** Returns the first passage of the one visible commit whose sha starts so. */
export function commitBySha(scope: Scope, prefix: string): Passage | undefined {
  return commitPassages(scope, prefix)[0]
}

/** Returns the visible commits that were squashed into this one, oldest first. */
export function squashedInto(scope: Scope, squash: string): Passage[] {
  const where = "o.kind = 'commit' AND o.ref IN (SELECT sha FROM squashed WHERE squash = @squash)"
  return selectPassages(scope, { where, values: { squash }, rest: 'ORDER BY p.at, p.seq LIMIT 20' })
}

export function commitPassages(scope: Scope, prefix: string, filter?: Filter): Passage[] {
  const where = "o.kind = 'commit' AND o.ref >= @prefix AND o.ref < @prefix || 'g'"
  const found = selectPassages(scope, { where, values: { prefix }, rest: 'ORDER BY p.seq LIMIT 100', filter })
  return found.every(({ ref }) => ref === found[0]?.ref) ? found : []
}

/** Returns the passage with this id, or else every passage of the one visible commit whose sha starts so. */
export function passagesNamed(scope: Scope, name: string, filter?: Filter): Passage[] {
  const passage = passageById(scope, name, filter)
  if (passage) return [passage]
  return isShaPrefix(name) ? commitPassages(scope, name, filter) : []
}

/** Returns the newest visible commits and facts of a period. */
export function passagesInPeriod(
  scope: Scope,
  period: { from: number; to: number },
  count: number,
  filter?: Filter,
): Passage[] {
  const where = "o.kind IN ('commit', 'fact') AND o.at BETWEEN @from AND @to"
  return selectPassages(scope, {
    where,
    values: { ...period, count },
    rest: 'ORDER BY o.at DESC, p.seq LIMIT @count',
    filter,
  })
}

/** Returns the visible chunks of a file, in order. */
export function chunksOfFile(scope: Scope, path: string): Passage[] {
  const where = "o.kind = 'file' AND o.ref = @path AND p.kind = 'file'"
  return selectPassages(scope, { where, values: { path }, rest: 'ORDER BY p.seq' })
}

/** Returns up to `count` visible passages on one side of this one, in the same file, commit or session. */
export function passagesBeside(
  scope: Scope,
  passage: Passage,
  side: 'before' | 'after',
  count: number,
): Passage[] {
  const { seq, at, ref, kind } = passage
  // What a later edition adds to a session is stored last, and belongs at its time.
  const order = side === 'before' ? 'DESC' : 'ASC'
  const found = selectPassages(scope, {
    where: `o.kind = @kind AND o.ref = @ref AND p.kind = @kind AND (+p.at, +p.seq) ${side === 'before' ? '<' : '>'} (@at, @seq)`,
    values: { seq, at, ref, kind, count },
    rest: `ORDER BY +p.at ${order}, +p.seq ${order} LIMIT @count`,
  })
  return side === 'before' ? found.reverse() : found
}

/** Returns the `seq` of each visible turn of a session, in order. */
export function turnsOfSession(scope: Scope, session: string, filter?: Filter): number[] {
  const { where, values } = gate(scope, filter)
  return sql(scope).values<number>(
    `SELECT p.seq FROM ${PASSAGES} WHERE o.kind = 'session' AND o.ref = @session AND ${where} ORDER BY +p.at, +p.seq`,
    { ...values, session },
  )
}

/** Returns when a file last changed, as far as this reader can tell; `fallback` if it cannot. */
export function fileDate(scope: Scope, path: string, fallback: number): number {
  const { where, values } = gate(scope)
  const committed = sql(scope).value<number>(
    `SELECT o.at FROM origin_paths touch CROSS JOIN origins o ON o.id = touch.origin CROSS JOIN passages p ON p.origin = o.id
     WHERE touch.path = (SELECT id FROM paths WHERE path = @path) AND o.kind = 'commit' AND ${where}
     ORDER BY touch.origin DESC LIMIT 1`,
    { ...values, path },
  )
  const edited =
    scope.reader === 'teammate'
      ? undefined
      : sql(scope).value<number | null>(
          'SELECT edited_at FROM tree_files WHERE tree = ? AND path = ?',
          scope.worktree,
          path,
        )
  return Math.max(committed ?? 0, edited ?? 0) || fallback
}
