import type { SourceKind } from '../../reply'
import { gate, PASSAGES } from './gate'
import type { Scope } from './scope'
import { sql } from './sql'

/** File paths, commit shas, and the ids of facts and session turns. */
export type Visible = Record<Exclude<SourceKind, 'symbol'>, Set<string>>

/** Returns the names of all that the reader sees and that rests on these paths. */
export function listVisible(scope: Scope, paths: readonly string[]): Visible {
  const visible: Visible = { file: new Set(), commit: new Set(), fact: new Set(), session: new Set() }
  for (const path of paths) {
    const { where, values } = gate(scope, { path, kinds: ['file', 'commit', 'fact', 'session'] })
    const rows = sql(scope).all<{ kind: keyof Visible; name: string }>(
      `SELECT DISTINCT p.kind, iif(p.kind IN ('file', 'commit'), o.ref, p.id) AS name FROM ${PASSAGES} WHERE ${where}`,
      values,
    )
    for (const { kind, name } of rows) visible[kind].add(name)
  }
  return visible
}
