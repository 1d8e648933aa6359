import type { Workspace } from '../project/projects'
import { state } from '../store/settings'
import { refsMoved, worktreeChanged } from './freshness'
import { sessionSource } from './sessions/source'
import type { ReadOptions, Source } from './source'

// The readers load only when there is something to read: most questions find nothing new.
export const commitSource: Source = {
  isBehind: (workspace) => refsMoved(workspace, 'history'),
  read: async (workspace, options) => (await import('./read-history')).readHistory(workspace, options),
}

export const worktreeSource: Source = {
  isBehind: worktreeChanged,
  read: async (workspace, options) => (await import('./read-worktree')).readWorktree(workspace, options),
}

/** Returns the source of a shared branch's commits and committed files. */
export function branchSource(branch: string): Source {
  return {
    isBehind: (workspace) => refsMoved(workspace, `branch:${branch}`),
    read: async (workspace, options) =>
      (await import('./read-branch')).readBranch(workspace, branch, options),
  }
}

/** Commits come first: their renames say which files are private, and they are searchable soonest. */
export const LOCAL_SOURCES: readonly Source[] = [commitSource, worktreeSource, sessionSource]

/** Returns whether the worktree was ever read to its end. Until then a question waits for all of it. */
export function wasRead({ memory, repo }: Workspace): boolean {
  return state.get(memory.db, `read:${repo.root}`) === true
}

/** Reads what is new in each source, in order. Returns false if it ran out of time first. */
export async function catchUp(
  workspace: Workspace,
  sources: readonly Source[],
  options: ReadOptions,
): Promise<boolean> {
  for (const source of sources)
    if (source.isBehind(workspace) && !(await source.read(workspace, options))) return false
  return true
}
