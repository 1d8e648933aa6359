import type { Checkout } from '../project/project'
import { lstatOf, refsStamp, stampOf } from '../repo/stamps'
import type { TreeName } from '../store/memory/tree-names'
import { fileStamps, findTree, readMark } from '../store/memory/trees'

/** How far a tree of commits was read. */
export type CommitsMark = { refs: string; tips: string[]; shallow: string }

/** Besides its files, what shows that a worktree has changed: its folders, and git's index and excludes. */
export type WorktreeMark = { watched: [absolutePath: string, stamp: string][] }

/** Returns whether any branch or HEAD has moved since the tree was read. */
export function refsMoved({ store, repo }: Checkout, tree: TreeName): boolean {
  return readMark<CommitsMark>(store, tree)?.refs !== refsStamp(repo)
}

/** Returns how the branches stood when history was last read to its end. */
export function historyRefs({ store }: Checkout): string | undefined {
  return readMark<CommitsMark>(store, 'history')?.refs
}

/** Returns whether any of these files differs from what was read. */
export function filesChanged(checkout: Checkout, paths: readonly string[]): boolean {
  return changedNames(checkout, paths).length > 0
}

/** The stored files and watched paths that differ from what was read. With no `mark`, anything may, and `names` are found only if no folder changed. */
export type WorktreeChanges = { mark?: WorktreeMark; names?: string[]; watched: string[] }

/** Finding the changes takes a look at every file, so the read that follows is spared another. */
const found = new WeakMap<Checkout, WorktreeChanges>()

/** Returns whether a file of the worktree was added, changed or removed since it was read. */
export function worktreeChanged(checkout: Checkout): boolean {
  const changes = findChanges(checkout)
  const isChanged = changes.names?.length !== 0
  if (isChanged) found.set(checkout, changes)
  return isChanged
}

/** Returns what `worktreeChanged` last found, or else looks now. */
export function takeWorktreeChanges(checkout: Checkout): WorktreeChanges {
  const changes = found.get(checkout) ?? findChanges(checkout)
  found.delete(checkout)
  return changes
}

function findChanges(checkout: Checkout): WorktreeChanges {
  const mark = readMark<WorktreeMark>(checkout.store, `worktree:${checkout.repo.root}`)
  const watched = (mark?.watched ?? [])
    .filter(([path, stamp]) => stampOf(lstatOf(path)) !== stamp)
    .map(([path]) => path)
  return {
    ...(mark && { mark }),
    watched,
    ...(mark && watched.length === 0 && { names: changedNames(checkout) }),
  }
}

/** Returns the disk names of those of these files, or of all, that differ from what was read. */
export function changedNames({ store, repo }: Checkout, paths?: readonly string[]): string[] {
  return fileStamps(store, findTree(store, `worktree:${repo.root}`), paths)
    .filter(([name, stamp]) => stampOf(lstatOf(`${repo.root}/${name}`)) !== stamp)
    .map(([name]) => name)
}
