import type { Repo } from '../repo/find-repo'
import { branchTest, currentBranch, uncommittedFiles } from '../repo/status'
import { mayName } from '../store/memory/gate'
import { whollyHidden } from '../store/memory/hidden-files'
import type { Scope } from '../store/memory/scope'

/** What git says of a worktree now. None of it has passed the gate. */
export type Worktree = {
  branch: string | undefined
  uncommitted: string[]
  hasBranch: (name: string) => boolean
}

/** A brief without its list of files is better than one that keeps an agent waiting. */
const STATUS_MS = 1500

export async function lookAtWorktree(repo: Repo): Promise<Worktree> {
  const late = new Promise<string[]>((resolve) => setTimeout(resolve, STATUS_MS, []).unref())
  const [branch, uncommitted] = await Promise.all([
    currentBranch(repo).catch(() => undefined),
    Promise.race([uncommittedFiles(repo).catch(() => []), late]),
  ])
  return { branch, uncommitted, hasBranch: branchTest(repo) }
}

/** Returns a worktree as the reader may know it. */
export function shownWorktree(scope: Scope, { branch, uncommitted, hasBranch }: Worktree): Worktree {
  const mayKnow = (name: string): boolean => scope.reader !== 'teammate' && !scope.namesMarkedPath?.(name)
  const named = uncommitted.filter((path) => mayName(scope, path) && mayKnow(path))
  const hidden = new Set(named.length > 0 ? whollyHidden(scope, named) : [])
  return {
    branch: branch !== undefined && mayKnow(branch) ? branch : undefined,
    uncommitted: named.filter((path) => !hidden.has(path)),
    hasBranch,
  }
}
