import { ensureSorted } from '../access/sorting'
import { errorCode } from '../errors'
import type { Checkout } from '../project/project'
import { listBranches } from '../repo/branches'
import { listTree } from '../repo/files'
import { readRulesText } from '../store/access/rules'
import { nameInClone } from '../store/memory/clone-store'
import { eraseLostPrivateCommits } from '../store/memory/commits'
import { scrubStore } from '../store/memory/purge'
import { clearResidue } from '../store/memory/residue'
import { state } from '../store/memory/state'
import { branchTrees, dropFile, privateFiles, writeMark } from '../store/memory/trees'
import { refsMoved } from './freshness'

/** Erases the private commits and versions of files that no branch has any more. Call it once history is read. */
export async function eraseGone(checkout: Checkout): Promise<void> {
  const { repo, store, access } = checkout
  ensureSorted(checkout)
  const rules = readRulesText(access)
  // A shared branch is otherwise read only when a teammate asks, which may be never again.
  const shared = branchTrees(store)
  const tips = shared.length > 0 ? await listBranches(repo) : undefined
  for (const { tree, branch } of shared) {
    const tip = tips?.get(branch)
    const blobs = new Map((tip ? await listTree(repo, tip) : []).map(({ path, blob }) => [path, blob]))
    store.write(() => {
      for (const { path, blob } of privateFiles(store, tree)) {
        if (blobs.get(path) === blob) continue
        dropFile(store, tree, path)
        writeMark(store, tree, undefined)
      }
    })
  }
  store.write(() => {
    if (refsMoved(checkout, 'history')) return
    eraseLostPrivateCommits(store)
    state.set(store, nameInClone(store, 'erased under'), rules)
  })
  try {
    clearResidue(store, scrubStore)
  } catch (error) {
    // The text is out of every answer, and `point` tries again. A question must not fail for this.
    if (!/^(store_busy|SQLITE_(BUSY|FULL|IOERR))/.test(errorCode(error))) throw error
  }
}
