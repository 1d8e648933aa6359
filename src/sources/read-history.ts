import { writeMemory } from '../access/sorting'
import type { Checkout } from '../project/project'
import { listTips } from '../repo/branches'
import { type Commit, listCommits, readCommits } from '../repo/commits'
import { dropCommit, putCommit, treeCommits } from '../store/memory/trees'
import { addCommit, type Message } from '../store/memory/write-messages'
import { findOrigin, type Writer } from '../store/memory/write-passages'
import { createDrafter, draftMessage } from './draft'
import { inBatches } from './in-batches'
import { readTree, type TreeRead } from './read-tree'
import type { ReadOptions } from './source'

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
    for (const sha of added) {
      const origin = findOrigin(store, { kind: 'commit', ref: sha })
      if (origin === undefined) unread.push(sha)
      else putCommit(store, tree, origin)
    }
  })

  const save = (commits: (Commit & Message)[]): void => {
    const add = (writer: Writer): void => {
      for (const commit of commits) putCommit(store, tree, addCommit(writer, commit))
    }
    const renames = commits.flatMap((commit) => commit.renames)
    write(() => writeMemory(checkout, add, renames))
  }
  return inBatches(draftCommits(checkout, unread), {
    ...options,
    stage: 'commits',
    total: unread.length,
    save,
  })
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

async function* draftCommits(checkout: Checkout, shas: readonly string[]): AsyncGenerator<Commit & Message> {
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
