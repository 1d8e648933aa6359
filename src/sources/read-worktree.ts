import { readFileSync, type Stats } from 'node:fs'
import { join } from 'node:path'
import { currentRules, writeMemory } from '../access/sorting'
import type { Checkout } from '../project/project'
import { headCommit } from '../repo/branches'
import { stagedRenames } from '../repo/commits'
import { blobHash, listTree } from '../repo/files'
import { readPurgeMarks } from '../store/access/purged'
import { SPARSE } from '../store/memory/gaps'
import { state } from '../store/memory/state'
import { dropFile, ensureTree, treeFiles, writeMark } from '../store/memory/trees'
import { findFile } from '../store/memory/write-files'
import { createDrafter, draftFile, reasonToSkip } from './draft'
import { inBatches } from './in-batches'
import { type ScannedFile, scanWorktree } from './scan-worktree'
import type { ReadOptions } from './source'
import { type FileChange, fileStorer, skippedFile } from './store-files'

/** Reads the files of the caller's worktree. Returns false if it ran out of time first. */
export async function readWorktree(checkout: Checkout, options: ReadOptions): Promise<boolean> {
  const { repo, store } = checkout
  const tree = ensureTree(store, `worktree:${repo.root}`)
  const [{ files, watched }, head] = await Promise.all([scanWorktree(repo), headCommit(repo)])
  const stored = treeFiles(store, tree)
  const changed = [...files.values()].filter(
    ({ path, stamp }) => stored.get(path)?.stamp !== stamp || stamp === '',
  )
  const gone = [...stored].filter(([path]) => !files.has(path))

  // Only a marked path or purged text needs following, so without either the extra git process is spared.
  const { namesMarkedPath, markedAs } = currentRules(checkout)
  const staged =
    head && (namesMarkedPath || readPurgeMarks(checkout.access).size > 0) ? await stagedRenames(repo) : []
  const committed = new Map(
    (head && changed.length > 0 ? await listTree(repo, head) : []).map(({ path, blob }) => [path, blob]),
  )
  // A move that git was not told of shows as old content at a new path. Any copy of a marked file counts as one.
  const earlier = [...[...stored].map(([path, { blob }]) => [path, blob] as const), ...committed]
  const pathsByBlob = (keep: (path: string) => unknown): Map<string, string> =>
    new Map(
      earlier.filter(([path, blob]) => blob.length >= 40 && keep(path)).map(([path, blob]) => [blob, path]),
    )
  const vacated = pathsByBlob((path) => !files.has(path))
  const marked = pathsByBlob((path) => namesMarkedPath && markedAs(path))
  if (staged.length > 0) writeMemory(checkout, () => {}, staged)

  async function* changes(): AsyncGenerator<FileChange> {
    const read = fileReader(checkout)
    for (const file of changed) {
      const change = await read(file)
      const isEdited = committed.get(file.path) !== change.blob
      const isNew = stored.size > 0 ? stored.get(file.path)?.blob !== change.blob : isEdited
      const from =
        isNew && file.stats?.size
          ? (marked.get(change.blob) ?? (isEdited ? vacated.get(change.blob) : undefined))
          : undefined
      const movedFrom = from === file.path ? undefined : from
      yield { ...change, editedAt: isEdited ? file.stats?.mtimeMs : undefined, movedFrom }
    }
  }
  const before = new Set(stored.size > 0 ? stored.keys() : committed.keys())
  const storeFiles = await fileStorer(checkout, tree, { before, after: new Set(files.keys()) })
  let whole = true
  const save = (batch: FileChange[]): void => {
    whole = storeFiles(batch) && whole
  }
  const finished = await inBatches(changes(), { ...options, stage: 'files', total: changed.length, save })
  store.write(() => {
    for (const [path] of gone) dropFile(store, tree, path)
    writeMark(store, tree, finished && whole ? { watched } : undefined)
    if (finished) state.set(store, `read:${repo.root}`, true)
  })
  return finished
}

function fileReader(checkout: Checkout): (file: ScannedFile) => Promise<FileChange> {
  const drafter = createDrafter(checkout)
  return async ({ stats, ...file }) => {
    if (!stats) return skippedFile(file, SPARSE, 0)
    const at = stats.mtimeMs
    const reason = irregular(stats) ?? reasonToSkip(file.path, stats.size)
    const content = reason ? undefined : readIfAllowed(join(checkout.repo.root, file.name))
    if (!content) return skippedFile(file, reason ?? 'unreadable', at)
    const blob = blobHash(content)
    if (findFile(checkout.store, file.path, blob) !== undefined) return { ...file, blob }
    return { ...file, blob, draft: await draftFile(drafter, { path: file.path, blob, at, content }) }
  }
}

function irregular(stats: Stats): string | undefined {
  if (stats.isFile()) return undefined
  return stats.isSymbolicLink() ? 'symlink' : stats.isDirectory() ? 'submodule' : 'unreadable'
}

function readIfAllowed(path: string): Buffer | undefined {
  try {
    return readFileSync(path)
  } catch {
    return undefined
  }
}
