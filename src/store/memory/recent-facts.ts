import type { Filter } from './gate'
import type { Passage } from './passage'
import { selectPassages } from './read-passages'
import type { Scope } from './scope'

/** Returns the current facts of one kind that the reader sees, newest first. */
export function recentFacts(scope: Scope, kind: string, count: number, filter?: Filter): Passage[] {
  return selectPassages(scope, {
    where: 'p.seq IN (SELECT passage FROM facts WHERE kind = @kind EXCEPT SELECT fact FROM notes)',
    values: { kind, count },
    rest: 'ORDER BY p.at DESC, p.seq DESC LIMIT @count',
    filter,
  })
}
