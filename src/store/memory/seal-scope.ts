import type { Scope, ScopeTerms } from './scope'

/** Returns the terms as a Scope. The linter lets only access/ import this. */
export function sealScope(terms: ScopeTerms): Scope {
  return Object.freeze({ ...terms }) as Scope
}
