import { seesPath } from './code-map'
import type { Scope } from './scope'
import { sql } from './sql'

/** Returns the visible files in any folder whose path ends in this name. */
export function filesEndingIn(scope: Scope, name: string): string[] {
  const query = "SELECT DISTINCT ref FROM origins WHERE kind = 'file' AND substr(ref, -length(@end)) = @end"
  return sql(scope)
    .values<string>(query, { end: `/${name}` })
    .filter((path) => seesPath(scope, path))
}
