import type { Repo } from '../repo/find-repo'
import { type Excerpt, lineLog } from '../repo/line-log'
import { isWithin } from '../repo/paths'
import type { Passage } from '../store/memory/passage'
import { commitBySha } from '../store/memory/read-passages'
import { namesOf } from '../store/memory/renames'
import type { Scope } from '../store/memory/scope'

/** Yields the visible commits that changed some lines, newest first. Throws if git cannot say. */
export async function* commitsOnLines(repo: Repo, scope: Scope, excerpt: Excerpt): AsyncGenerator<Passage> {
  const grant =
    scope.reader === 'teammate' && scope.grants.find(({ folder }) => isWithin(excerpt.path, folder))
  if (grant === undefined) return
  // git follows the lines into files that the reader may not know of.
  const names = [excerpt.path, ...namesOf(scope, excerpt.path, 'earlier')]
  for await (const sha of lineLog(repo, grant ? `refs/heads/${grant.branch}` : 'HEAD', excerpt)) {
    const commit = commitBySha(scope, sha)
    if (commit?.paths.some((path) => names.includes(path))) yield commit
  }
}
