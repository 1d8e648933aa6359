import { join } from 'node:path'
import { writeMemory } from '../access/sorting'
import { listTips } from '../repo/branches'
import { type Commit, listCommits, readCommits } from '../repo/commits'
import { refsStamp, stampOf, statOf } from '../repo/stamps'
import {
  dropCommit,
  ensureTree,
  putCommit,
  readMark,
  type TreeName,
  treeCommits,
  writeMark,
} from '../store/trees'
import type { Workspace } from '../store/workspace'
import { addCommit, type Message } from '../store/write-messages'
import { findOrigin } from '../store/write-passages'
import { createDrafter, draftMessage } from './draft'
import type { CommitsMark } from './freshness'
import { inBatches } from './in-batches'
import type { ReadOptions } from './source'

/** Reads the commits of all local branches. Returns false if it ran out of time first. */
export async function readHistory(workspace: Workspace, options: ReadOptions): Promise<boolean> {
  const refs = refsStamp(workspace.repo)
  const mark = await readCommitTree(workspace, 'history', await listTips(workspace.repo), options)
  const { db } = workspace.memory
  if (mark) writeMark(db, ensureTree(db, 'history'), { ...mark, refs })
  return mark !== undefined
}

/** Makes a tree hold just the commits that `tips` reach. Returns its new mark, or undefined if time ran out. */
export async function readCommitTree(
  workspace: Workspace,
  name: TreeName,
  tips: string[],
  options: ReadOptions,
): Promise<Omit<CommitsMark, 'refs'> | undefined> {
  const { db } = workspace.memory
  const tree = ensureTree(db, name)
  const shallow = stampOf(statOf(join(workspace.repo.commonDir, 'shallow')))
  const last = readMark<CommitsMark>(db, name)
  const { added, gone } = await changedCommits(
    workspace,
    tree,
    tips,
    last?.shallow === shallow ? last.tips : undefined,
  )

  const unread: string[] = []
  db.write(() => {
    // While the tree is between two states it has no mark, so a read that is cut short is done again in full.
    if (added.length + gone.length > 0) writeMark(db, tree, undefined)
    for (const sha of gone) dropCommit(db, tree, sha)
    for (const sha of added) {
      const origin = findOrigin(db, { kind: 'commit', ref: sha })
      if (origin === undefined) unread.push(sha)
      else putCommit(db, tree, origin)
    }
  })

  const finished = await inBatches(draftCommits(workspace, unread), {
    ...options,
    stage: 'commits',
    total: unread.length,
    store: (commits) =>
      writeMemory(
        workspace,
        (writer) => {
          for (const commit of commits) putCommit(db, tree, addCommit(writer, commit))
        },
        commits.flatMap(({ renames }) => renames),
      ),
  })
  return finished ? { tips, shallow } : undefined
}

async function changedCommits(
  { repo, memory }: Workspace,
  tree: number,
  tips: string[],
  lastTips: string[] | undefined,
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
  const stored = new Set(treeCommits(memory.db, tree))
  return {
    added: [...reachable].filter((sha) => !stored.has(sha)),
    gone: [...stored].filter((sha) => !reachable.has(sha)),
  }
}

async function* draftCommits(
  workspace: Workspace,
  shas: readonly string[],
): AsyncGenerator<Commit & Message> {
  const drafter = createDrafter(workspace)
  for await (const commit of readCommits(workspace.repo, shas))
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
