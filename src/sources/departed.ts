import { join } from 'node:path'
import { checkoutOfClone } from '../project/other-clones'
import type { Checkout } from '../project/project'
import { lstatOf } from '../repo/stamps'
import { nameInClone, storeOfClone } from '../store/memory/clone-store'
import { state } from '../store/memory/state'
import { clonesRead, dropBranches, dropWorktree, worktreesRead } from '../store/memory/trees'

/** Returns the worktrees and clones that were read, and are no longer there. */
export function departed(checkout: Checkout): { worktrees: string[]; clones: number[] } {
  const { store } = checkout
  return {
    worktrees: worktreesRead(store).filter((root) => !lstatOf(join(root, '.git'))),
    clones: clonesRead(store).filter((clone) => !checkoutOfClone(checkout, clone)),
  }
}

/** Deletes their trees, and the files that only they had. One that comes back is read again. */
export function dropDeparted(checkout: Checkout): void {
  const { store } = checkout
  const { worktrees, clones } = departed(checkout)
  store.write(() => {
    for (const root of worktrees) dropWorktree(store, root)
    for (const clone of clones) dropBranches(storeOfClone(store, clone))
    state.set(store, nameInClone(store, 'erased under'), null)
  })
}
