import { readFileSync, type Stats } from 'node:fs'
import { join } from 'node:path'
import { currentRules, ensureSorted } from '../access/sorting'
import type { Checkout } from '../project/project'
import { headCommit } from '../repo/branches'
import { blobHash, listTree } from '../repo/files'
import { SPARSE } from '../store/memory/gaps'
import { markedIn } from '../store/memory/marked'
import { state } from '../store/memory/state'
import { dropFile, ensureTree, readMark, treeFiles, writeMark } from '../store/memory/trees'
import { findFile } from '../store/memory/write-files'
import { createDrafter, draftFile, reasonToSkip } from './draft'
import { followStaged } from './follow-content'
import { takeWorktreeChanges } from './freshness'
import { inBatches } from './in-batches'
import { scanEdits } from './scan-edits'
import { type ScannedFile, scanWorktree } from './scan-worktree'
import type { ReadOptions } from './source'
import { type FileChange, fileStorer, skippedFile } from './store-files'

/** Reads the files of the caller's worktree. Returns false if it ran out of time first. */
export async function readWorktree(checkout: Checkout, options: ReadOptions): Promise<boolean> {
  const { repo, store } = checkout
  const tree = ensureTree(store, `worktree:${repo.root}`)
  const edits = await scanEdits(checkout, takeWorktreeChanges(checkout))
  const [{ files, watched }, head] = await Promise.all([edits ?? scanWorktree(repo), headCommit(repo)])
  const stored = treeFiles(store, tree, edits && [...files.keys()])
  // A file that is stored wrongly matters more than one that is not stored yet.
  const changed = [...files.values()]
    .filter(({ path, stamp }) => stored.get(path)?.stamp !== stamp || stamp === '')
    .sort((a, b) => Number(stored.has(b.path)) - Number(stored.has(a.path)))
  const gone = [...stored].filter(([path]) => !files.has(path))
  if (!edits) await followStaged(checkout)

  // Where only edits are known, each is compared with its own past and with the marked files.
  ensureSorted(checkout)
  const marked = edits ? markedIn(store, tree) : []
  const toCompare = edits && [
    ...changed.map(({ name }) => name),
    ...marked.filter(({ isAsCommitted }) => !isAsCommitted).map(({ path }) => path),
  ]
  const committed = new Map(
    (head && changed.length > 0 ? await listTree(repo, head, toCompare) : []).map(({ path, blob }) => [
      path,
      blob,
    ]),
  )
  const earlier = [
    ...stored,
    ...treeFiles(
      store,
      tree,
      marked.map(({ path }) => path),
    ),
  ].map(([path, { blob }]) => [path, blob] as const)
  const earlierPaths = pathsByBlob([...earlier, ...committed])
  const { markedAs } = currentRules(checkout)

  async function* changes(): AsyncGenerator<FileChange> {
    const read = fileReader(checkout)
    for (const file of changed) {
      const change = await read(file)
      const isEdited = committed.get(file.path) !== change.blob
      const isNew = stored.size > 0 ? stored.get(file.path)?.blob !== change.blob : isEdited
      // A move that git was not told of shows as old content at a new path. Any copy of a marked file counts as one.
      const alike = isNew && file.stats?.size ? (earlierPaths.get(change.blob) ?? []) : []
      const from =
        alike.findLast(markedAs) ?? (isEdited ? alike.findLast((path) => !files.has(path)) : undefined)
      const movedFrom = from === file.path ? undefined : from
      yield { ...change, editedAt: isEdited ? file.stats?.mtimeMs : undefined, movedFrom }
    }
  }
  const before = new Set(stored.size > 0 || edits ? stored.keys() : committed.keys())
  const storeFiles = await fileStorer(checkout, tree, { before, after: new Set(files.keys()) })
  let whole = true
  const save = (batch: FileChange[]): void => {
    whole = storeFiles(batch) && whole
  }
  const finished = await inBatches(changes(), { ...options, stage: 'files', total: changed.length, save })
  store.write(() => {
    for (const [path] of gone) dropFile(store, tree, path)
    // Meanwhile a purge may have asked for a whole scan, by taking the mark away.
    const isCurrent = finished && whole && !(edits && !readMark(store, `worktree:${repo.root}`))
    writeMark(store, tree, isCurrent ? { watched } : undefined)
    if (finished) state.set(store, `read:${repo.root}`, true)
  })
  return finished
}

/** A skipped file has its reason in place of a blob. */
function pathsByBlob(versions: readonly (readonly [path: string, blob: string])[]): Map<string, string[]> {
  const paths = new Map<string, string[]>()
  for (const [path, blob] of versions)
    if (blob.length >= 40) paths.get(blob)?.push(path) ?? paths.set(blob, [path])
  return paths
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
