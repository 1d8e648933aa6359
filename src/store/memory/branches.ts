import type { Scope } from './scope'
import { sql } from './sql'
import type { Store } from './store'

/** Replaces the list of commits that a worktree's HEAD does not reach. */
export function setUnmerged(store: Store, worktree: number, branches: ReadonlyMap<string, string>): void {
  sql(store).run('DELETE FROM unmerged WHERE tree = ?', worktree)
  sql(store).run(
    'INSERT INTO unmerged SELECT ?, key, value FROM json_each(?)',
    worktree,
    JSON.stringify(Object.fromEntries(branches)),
  )
}

/** Keeps a commit in the answers of every clone whose history has its squash. */
export function addSquashed(store: Store, sha: string, squash: string, branch: string): void {
  sql(store).run('INSERT OR REPLACE INTO squashed VALUES (?, ?, ?)', sha, squash, branch)
}

/** Returns SQL for two more columns of `passages p JOIN origins o`: a commit's other branch, and its squash. */
export function branchColumns(scope: Scope): string {
  if (scope.reader === 'teammate') return 'NULL AS otherBranch, NULL AS squash'
  const isKnown = `NOT EXISTS (SELECT 1 FROM origins qo JOIN passages qp ON qp.origin = qo.id
    WHERE qo.kind = 'commit' AND qo.ref = q.squash AND qp.private)`
  return `iif(o.kind = 'commit', (SELECT branch FROM unmerged WHERE tree = ${scope.worktree} AND sha = o.ref), NULL) AS otherBranch,
    iif(o.kind = 'commit', (SELECT squash FROM squashed q WHERE sha = o.ref AND ${scope.reader === 'owner' || isKnown}), NULL) AS squash`
}
