// What a sparse checkout or a partial clone does not have on this disk.
import { isWithin } from '../../repo/paths'
import type { Scope } from './scope'
import { sql } from './sql'

/** Why a file was not read. A whole folder that is outside a sparse checkout has one row. */
export const SPARSE = 'outside the sparse checkout'
export const NOT_FETCHED = 'not fetched by this partial clone'

/** What a commit rests on if the clone lacks its trees. Like any path that starts with `/`, it is in no share. */
export const UNKNOWN_PATHS = '/unknown paths'

export type Gaps = {
  /** The outermost files and folders that are outside a sparse checkout. */
  outsideCheckout: string[]
  /** How many commits were read without the paths that they touched. */
  commitsWithoutPaths: number
}

const treesOf = (scope: Scope): string =>
  JSON.stringify(scope.reader === 'teammate' ? scope.grants.map(({ tree }) => tree) : [scope.worktree])

const LEFT_OUT = `SELECT DISTINCT f.path FROM tree_files f JOIN origins o ON o.id = f.origin
  WHERE f.tree IN (SELECT value FROM json_each(@trees)) AND o.skipped IN ('${SPARSE}', '${NOT_FETCHED}')`

/** Returns whether a path is in git but not on this disk, or in a worktree that is not read yet, so that nothing can be said of what it holds. */
export function isLeftOut(scope: Scope, path: string): boolean {
  if (scope.reader !== 'teammate' && scope.worktree === 0) return true
  const segments = path.split('/')
  const places = JSON.stringify(segments.map((_, end) => segments.slice(0, end + 1).join('/')))
  const query = `${LEFT_OUT} AND f.path IN (SELECT value FROM json_each(@places))`
  return sql(scope).value(query, { trees: treesOf(scope), places }) !== undefined
}

/** Returns how many files in a teammate's folders could not be read. It is for telling the owner. */
export function countUnfetched(scope: Scope, folders: readonly string[]): number {
  return leftOut(scope).filter((path) => folders.some((folder) => isWithin(path, folder))).length
}

/** Returns what the owner's checkout lacks. */
export function gapsIn(scope: Scope): Gaps {
  if (scope.reader !== 'owner') return { outsideCheckout: [], commitsWithoutPaths: 0 }
  const query = `SELECT count(*) FROM paths t JOIN origin_paths op ON op.path = t.id
    JOIN tree_commits m ON m.origin = op.origin AND m.tree = ? WHERE t.path = ?`
  return {
    outsideCheckout: leftOut(scope).sort(),
    commitsWithoutPaths: sql(scope).value<number>(query, scope.history, UNKNOWN_PATHS) ?? 0,
  }
}

function leftOut(scope: Scope): string[] {
  return sql(scope).values<string>(LEFT_OUT, { trees: treesOf(scope) })
}
