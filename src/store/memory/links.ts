import type { Filter } from './gate'
import { gate } from './gate'
import type { Passage } from './passage'
import { selectPassages } from './read-passages'
import type { Scope } from './scope'

export type LinkSearch = { kind: 'commit' | 'session'; from: number; to: number; filter?: Filter | undefined }

/** Returns the visible commits or turns of a period that edited a file this passage edited, oldest first. */
export function passagesOnSameEdits(
  scope: Scope,
  { origin }: Passage,
  { kind, from, to, filter }: LinkSearch,
): Passage[] {
  // The same scope and filter bind the same names, so this gate's values are those of the selection.
  const { pathShown } = gate(scope, filter)
  return selectPassages(scope, {
    where: `o.id IN (
      SELECT near.id FROM origins near CROSS JOIN origin_paths theirs ON theirs.origin = near.id
      CROSS JOIN origin_paths ours ON ours.origin = @origin AND ours.path = theirs.path
      CROSS JOIN paths t ON t.id = ours.path
      WHERE near.kind = @kind AND near.at BETWEEN @from AND @to AND theirs.edited AND ours.edited AND ${pathShown})`,
    values: { origin, kind, from, to },
    rest: 'ORDER BY p.at, p.seq LIMIT 200',
    filter,
  })
}
