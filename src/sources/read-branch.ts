import { LIMITS } from '../limits'
import { listBranches } from '../repo/branches'
import { listTree, readBlobs, type TreeEntry } from '../repo/files'
import { refsStamp } from '../repo/stamps'
import { dropFile, ensureTree, type TreeFile, treeFiles, writeMark } from '../store/trees'
import type { Workspace } from '../store/workspace'
import { findFile } from '../store/write-files'
import { createDrafter, draftFile, reasonToSkip } from './draft'
import { inBatches } from './in-batches'
import { readCommitTree } from './read-history'
import type { ReadOptions } from './source'
import { type FileChange, skippedFile, storeFiles } from './store-files'

/** Reads a branch's commits and committed files; a deleted branch has none. Returns false if time ran out. */
export async function readBranch(
  workspace: Workspace,
  branch: string,
  options: ReadOptions,
): Promise<boolean> {
  const { repo, memory } = workspace
  const { db } = memory
  const refs = refsStamp(repo)
  const tip = (await listBranches(repo)).get(branch)
  const tree = ensureTree(db, `branch:${branch}`)
  const entries = tip ? await listTree(repo, tip) : []

  // What has left the branch goes first, so that it is never served while the rest is read.
  const blobs = new Map(entries.map(({ path, blob }) => [path, blob]))
  const stored = treeFiles(db, tree)
  db.write(() => {
    for (const [path, { stamp }] of stored) if (blobs.get(path) !== stamp) dropFile(db, tree, path)
  })

  const mark = await readCommitTree(workspace, `branch:${branch}`, tip ? [tip] : [], options)
  if (!mark) return false
  const changed = entries.filter(({ path, blob }) => stored.get(path)?.stamp !== blob)
  let whole = true
  const store = (batch: FileChange[]): void => {
    whole = storeFiles(workspace, tree, batch) && whole
  }
  const finished = await inBatches(readEntries(workspace, changed), {
    ...options,
    stage: `files on ${branch}`,
    total: changed.length,
    store,
  })
  if (finished && whole) writeMark(db, tree, { ...mark, refs })
  return finished
}

async function* readEntries(workspace: Workspace, entries: readonly TreeEntry[]): AsyncGenerator<FileChange> {
  const at = workspace.machine.now()
  const unread: TreeFile[] = []
  for (const { path, blob, kind } of entries) {
    const file = { path, name: path, stamp: blob }
    const reason = kind === 'file' ? reasonToSkip(path, 0) : kind
    if (reason) yield skippedFile(file, reason, at)
    else if (findFile(workspace.memory.db, path, blob) !== undefined) yield { ...file, blob }
    else unread.push(file)
  }

  const drafter = createDrafter(workspace)
  let next = 0
  for await (const content of readBlobs(
    workspace.repo,
    unread.map(({ stamp }) => stamp),
    LIMITS.fileBytes,
  )) {
    const file = unread[next++]
    if (!file) return
    const { path, stamp: blob } = file
    yield content
      ? { ...file, blob, draft: await draftFile(drafter, { path, blob, at, content }) }
      : skippedFile(file, 'large', at)
  }
}
