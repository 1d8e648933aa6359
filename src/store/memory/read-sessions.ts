import { gate } from './gate'
import type { Passage } from './passage'
import { selectPassages } from './read-passages'
import type { Scope } from './scope'
import { sql } from './sql'
import type { Store } from './store'

/** Returns a number that grows whenever a passage is stored. It is for bookmarks, and is never shown. */
export function latestSeq(store: Store): number {
  return sql(store).value<number | null>('SELECT max(seq) FROM passages') ?? 0
}

/** Returns what the person said among the passages stored after one `seq` and up to another, forgotten turns too. */
export function personTurnsBetween(scope: Scope, after: number, last: number): Passage[] {
  return selectPassages(scope, {
    where: "p.seq > @after AND p.seq <= @last AND p.kind = 'session' AND j.author = 'person'",
    values: { after, last },
    rest: 'ORDER BY p.seq',
    filter: { archived: true },
  })
}

/** Returns when the newest exchange that the reader sees began, or 0. */
export function lastTurnAt(scope: Scope): number {
  const { where, values } = gate(scope)
  const query = `SELECT o.at FROM origins o CROSS JOIN passages p ON p.origin = o.id
    WHERE o.kind = 'session' AND ${where} ORDER BY o.at DESC LIMIT 1`
  return sql(scope).value<number>(query, values) ?? 0
}
