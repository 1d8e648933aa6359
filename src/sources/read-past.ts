import type { Checkout } from '../project/project'
import { isOnBranch } from '../repo/folder-moves'
import { treeUntil } from '../store/memory/tree-names'
import { fillCommits } from './read-history'
import { readTree } from './read-tree'
import type { ReadOptions } from './source'

/** Reads a branch's commits up to one of them: none, if it no longer has that. Returns false if time ran out. */
export function readPast(
  checkout: Checkout,
  branch: string,
  commit: string,
  options: ReadOptions,
): Promise<boolean> {
  const findTip = async (): Promise<string[]> =>
    (await isOnBranch(checkout.repo, commit, branch)) ? [commit] : []
  return readTree(checkout, treeUntil(branch, commit), findTip, (read) =>
    fillCommits(checkout, read, options),
  )
}
