import type { Scope, ScopeTerms } from './scope'
import { sql, withConnection } from './sql'
import type { Store } from './store'

/** Returns the terms as a Scope over a store, or over that of another scope. The linter lets only access/ import this. */
export function sealScope(over: Store | Scope, terms: ScopeTerms): Scope {
  return withConnection(Object.freeze({ ...terms }) as Scope, sql(over))
}
