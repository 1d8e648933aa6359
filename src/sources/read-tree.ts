import type { Checkout } from '../project/project'
import { shallowStamp } from '../repo/shallow'
import { refsStamp } from '../repo/stamps'
import type { TreeName } from '../store/memory/tree-names'
import { aimTree, ensureTree, isAimedAt, readMark, writeMark } from '../store/memory/trees'
import type { CommitsMark } from './freshness'

/** One attempt to bring a tree to what some commits reach. */
export type TreeRead = {
  tree: number
  tips: string[]
  /** The tips that the tree matched exactly before, if it matched any. */
  lastTips: string[] | undefined
  /** Runs a write, unless another process has begun to bring the tree to other tips; then the attempt starts over. */
  write<Result>(work: () => Result): Result
}

const ATTEMPTS = 5

class Overtaken extends Error {}

/**
 * Runs `fill` until it has brought the tree to the current tips, and returns false if it ran out of time.
 * Without the check on each write, a slow reader could put back a commit that a later one saw amended away.
 */
export async function readTree(
  { repo, store }: Checkout,
  name: TreeName,
  findTips: () => Promise<string[]>,
  fill: (read: TreeRead) => Promise<boolean>,
): Promise<boolean> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const refs = refsStamp(repo)
    const shallow = shallowStamp(repo)
    const tips = await findTips()
    const aim = [shallow, ...tips].join()
    const tree = ensureTree(store, name)
    const last = store.write(() => {
      const mark = readMark<CommitsMark>(store, name)
      aimTree(store, tree, aim)
      return mark
    })
    const write: TreeRead['write'] = (work) =>
      store.write(() => {
        if (!isAimedAt(store, tree, aim)) throw new Overtaken()
        return work()
      })
    try {
      const finished = await fill({
        tree,
        tips,
        lastTips: last?.shallow === shallow ? last.tips : undefined,
        write,
      })
      if (finished) write(() => writeMark(store, tree, { refs, tips, shallow } satisfies CommitsMark))
      return finished
    } catch (error) {
      if (!(error instanceof Overtaken)) throw error
    }
  }
  return false
}
