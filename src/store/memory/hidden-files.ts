import { gate, PASSAGES } from './gate'
import type { Scope } from './scope'
import { sql } from './sql'

/** Returns those of these files that were read, and of which the reader may see nothing. */
export function whollyHidden(scope: Scope, paths: readonly string[]): string[] {
  if (scope.reader === 'teammate') return [...paths]
  const { where, values } = gate(scope, { archived: true })
  return sql(scope).values<string>(
    `SELECT f.path FROM json_each(@paths) given CROSS JOIN tree_files f ON f.tree = @tree AND f.path = given.value
     WHERE EXISTS (SELECT 1 FROM passages WHERE origin = f.origin)
       AND NOT EXISTS (SELECT 1 FROM ${PASSAGES} WHERE p.origin = f.origin AND ${where})`,
    { ...values, paths: JSON.stringify(paths), tree: scope.worktree },
  )
}
