import type { Scope } from './scope'
import { sql } from './sql'

/** Runs many small queries against one unchanging view of a store. That also spares each its own lock. */
export function inOneRead<Result>(scope: Scope, work: () => Result): Result {
  return sql(scope).snapshot(work)
}
