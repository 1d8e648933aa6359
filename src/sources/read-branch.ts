import { LIMITS } from '../limits'
import type { Checkout } from '../project/project'
import { listBranches } from '../repo/branches'
import { isPartial } from '../repo/config'
import { listTree, readBlobs, type TreeEntry } from '../repo/files'
import { presentObjects } from '../repo/partial'
import { NOT_FETCHED } from '../store/memory/gaps'
import { dropFile, type TreeFile, treeFiles } from '../store/memory/trees'
import { findFile } from '../store/memory/write-files'
import { createDrafter, draftFile, reasonToSkip } from './draft'
import { inBatches } from './in-batches'
import { fillCommits } from './read-history'
import { readTree } from './read-tree'
import type { ReadOptions } from './source'
import { type FileChange, fileStorer, skippedFile } from './store-files'

/** Reads a branch's commits and committed files; a deleted branch has none. Returns false if time ran out. */
export function readBranch(checkout: Checkout, branch: string, options: ReadOptions): Promise<boolean> {
  const findTip = async (): Promise<string[]> =>
    [(await listBranches(checkout.repo)).get(branch) ?? []].flat()
  return readTree(checkout, `branch:${branch}`, findTip, async (read) => {
    const { store } = checkout
    const { tree, tips, write } = read
    const entries = tips[0] ? await listTree(checkout.repo, tips[0]) : []

    const blobs = new Map(entries.map(({ path, blob }) => [path, blob]))
    const before = new Set(treeFiles(store, tree).keys())
    const storeFiles = await fileStorer(checkout, tree, { before, after: new Set(blobs.keys()) })
    // What has left the branch goes first, so that it is never served while the rest is read.
    write(() => {
      for (const [path, { stamp }] of treeFiles(store, tree))
        if (blobs.get(path) !== stamp) dropFile(store, tree, path)
    })
    if (!(await fillCommits(checkout, read, options))) return false

    const stored = treeFiles(store, tree)
    const changed = entries.filter(({ path }) => !stored.has(path))
    let whole = true
    const save = (batch: FileChange[]): void => {
      whole = write(() => storeFiles(batch)) && whole
    }
    const batching = { ...options, stage: `files on ${branch}`, total: changed.length, save }
    return (await inBatches(readEntries(checkout, changed), batching)) && whole
  })
}

async function* readEntries(checkout: Checkout, entries: readonly TreeEntry[]): AsyncGenerator<FileChange> {
  const at = checkout.machine.now()
  const unread: TreeFile[] = []
  for (const { path, blob, kind } of entries) {
    const file = { path, name: path, stamp: blob }
    const reason = kind === 'file' ? reasonToSkip(path, 0) : kind
    if (reason) yield skippedFile(file, reason, at)
    else if (findFile(checkout.store, path, blob) !== undefined) yield { ...file, blob }
    else unread.push(file)
  }

  const { repo } = checkout
  const present = isPartial(repo)
    ? await presentObjects(
        repo,
        unread.map(({ stamp }) => stamp),
      )
    : undefined
  const isHere = ({ stamp }: TreeFile): boolean => present?.has(stamp) ?? true
  // With no stamp, it is looked for again after the next fetch.
  for (const file of unread) if (!isHere(file)) yield skippedFile({ ...file, stamp: '' }, NOT_FETCHED, at)

  const readable = unread.filter(isHere)
  const drafter = createDrafter(checkout)
  let next = 0
  for await (const content of readBlobs(
    repo,
    readable.map(({ stamp }) => stamp),
    LIMITS.fileBytes,
  )) {
    const file = readable[next++]
    if (!file) return
    const { path, stamp: blob } = file
    yield content
      ? { ...file, blob, draft: await draftFile(drafter, { path, blob, at, content }) }
      : skippedFile(file, 'large', at)
  }
}
