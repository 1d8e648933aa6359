import { writeMemory } from '../access/sorting'
import { leaveNotice } from '../project/notices'
import type { Checkout } from '../project/project'
import { listTips } from '../repo/branches'
import { type Commit, listCommits, readCommits } from '../repo/commits'
import { boundaryCommits } from '../repo/shallow'
import { carryForgotten } from '../store/memory/carry-forgotten'
import { cloneOf, nameInClone } from '../store/memory/clone-store'
import { findCommit } from '../store/memory/commits'
import { state } from '../store/memory/state'
import { dropCommit, putCommit, treeCommits } from '../store/memory/trees'
import { addCommit, type Message } from '../store/memory/write-messages'
import type { Writer } from '../store/memory/write-passages'
import { createDrafter, draftMessage } from './draft'
import { followRewrites } from './follow-content'
import { inBatches } from './in-batches'
import { readTree, type TreeRead } from './read-tree'
import { refileDeepened } from './refile-commits'
import type { ReadOptions } from './source'

const NO_TREES =
  'This partial clone lacks the trees of some commits, and knos fetches nothing. Their messages are read, but not their paths.'

/** Reads the commits of all local branches. Returns false if it ran out of time first. */
export function readHistory(checkout: Checkout, options: ReadOptions): Promise<boolean> {
  return readTree(
    checkout,
    'history',
    () => listTips(checkout.repo),
    (read) => fillCommits(checkout, read, options),
  )
}

/** Makes a tree hold just the commits that its tips reach. Returns false if it ran out of time first. */
export async function fillCommits(
  checkout: Checkout,
  read: TreeRead,
  options: ReadOptions,
): Promise<boolean> {
  const { store } = checkout
  const { tree, write } = read
  const { added, gone } = await changedCommits(checkout, read)

  const unread: string[] = []
  write(() => {
    for (const sha of gone) dropCommit(store, tree, sha)
    if (gone.length > 0) state.set(store, nameInClone(store, 'erased under'), null)
    for (const sha of added) {
      const origin = findCommit(store, sha)
      if (origin === undefined) unread.push(sha)
      else putCommit(store, tree, origin)
    }
  })

  const wasBoundary = boundaryCommits(checkout.repo)
  const save = (commits: (Commit & Message)[]): void => {
    if (commits.some(({ lacksPaths }) => lacksPaths)) leaveNotice(checkout.access, cloneOf(store), NO_TREES)
    // A fetch may have moved the cut while git was asked.
    const boundary = new Set([...wasBoundary, ...boundaryCommits(checkout.repo)])
    const renames = commits.flatMap((commit) => commit.renames)
    const add = (writer: Writer): void => {
      for (const commit of commits)
        putCommit(store, tree, addCommit(writer, { ...commit, isBoundary: boundary.has(commit.sha) }))
      carryForgotten(
        store,
        renames.map(({ to }) => to),
      )
    }
    write(() => writeMemory(checkout, add, renames))
  }
  const batching = { ...options, stage: 'commits', total: unread.length, save }
  const finished = await inBatches(draftCommits(checkout, unread), batching)
  // Another clone may have stored one of them where its own history was cut.
  if (unread.length < added.length) await refileDeepened(checkout)
  if (unread.length > 0) await followRewrites(checkout, new Set(unread))
  return finished
}

async function changedCommits(
  { repo, store }: Checkout,
  { tree, tips, lastTips }: TreeRead,
): Promise<{ added: string[]; gone: string[] }> {
  if (lastTips?.join() === tips.join()) return { added: [], gone: [] }
  if (lastTips) {
    // This fails once git has collected an old tip; comparing everything still works.
    const both = await Promise.all([
      listCommits(repo, tips, lastTips),
      listCommits(repo, lastTips, tips),
    ]).catch(() => undefined)
    if (both) return { added: both[0], gone: both[1] }
  }
  const reachable = new Set(await listCommits(repo, tips))
  const stored = new Set(treeCommits(store, tree))
  return {
    added: [...reachable].filter((sha) => !stored.has(sha)),
    gone: [...stored].filter((sha) => !reachable.has(sha)),
  }
}

/** Yields these commits, made ready to store. */
export async function* draftCommits(
  checkout: Checkout,
  shas: readonly string[],
): AsyncGenerator<Commit & Message> {
  const drafter = createDrafter(checkout)
  for await (const commit of readCommits(checkout.repo, shas))
    yield {
      ...commit,
      drafts: await draftMessage(drafter, {
        ...commit,
        kind: 'commit',
        key: commit.sha,
        text: commit.message,
      }),
    }
}
