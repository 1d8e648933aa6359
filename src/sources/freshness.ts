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

/** Returns whether any of these files, or any file at all, differs from what was read. */
export function filesChanged({ store, repo }: Checkout, paths?: readonly string[]): boolean {
  const stamps = fileStamps(store, findTree(store, `worktree:${repo.root}`), paths)
  return stamps.some(([name, stamp]) => stampOf(lstatOf(`${repo.root}/${name}`)) !== stamp)
}

/** Returns whether a file of the worktree was added, changed or removed since it was read. */
export function worktreeChanged(checkout: Checkout): boolean {
  const mark = readMark<WorktreeMark>(checkout.store, `worktree:${checkout.repo.root}`)
  return (
    !mark || mark.watched.some(([path, stamp]) => stampOf(lstatOf(path)) !== stamp) || filesChanged(checkout)
  )
}
