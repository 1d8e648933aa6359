import { readFileSync, type Stats } from 'node:fs'
import { join } from 'node:path'
import { currentRules, writeMemory } from '../access/sorting'
import { headCommit } from '../repo/branches'
import { stagedRenames } from '../repo/commits'
import { blobHash, listTree } from '../repo/files'
import { state } from '../store/settings'
import { dropFile, ensureTree, treeFiles, writeMark } from '../store/trees'
import type { Workspace } from '../store/workspace'
import { findFile } from '../store/write-files'
import { createDrafter, draftFile, reasonToSkip } from './draft'
import { inBatches } from './in-batches'
import { type ScannedFile, scanWorktree } from './scan-worktree'
import type { ReadOptions } from './source'
import { type FileChange, skippedFile, storeFiles } from './store-files'

/** Reads the files of the caller's worktree. Returns false if it ran out of time first. */
export async function readWorktree(workspace: Workspace, options: ReadOptions): Promise<boolean> {
  const { repo, memory } = workspace
  const { db } = memory
  const tree = ensureTree(db, `worktree:${repo.root}`)
  const [{ files, watched }, head] = await Promise.all([scanWorktree(repo), headCommit(repo)])
  const stored = treeFiles(db, tree)
  const changed = [...files.values()].filter(
    ({ path, stamp }) => stored.get(path)?.stamp !== stamp || stamp === '',
  )
  const gone = [...stored].filter(([path]) => !files.has(path))

  // Only a path marked by hand needs following, so without one the extra git process is spared.
  const staged = head && currentRules(workspace).namesMarkedPath ? await stagedRenames(repo) : []
  const committed = new Map(
    (head && changed.length > 0 ? await listTree(repo, head) : []).map(({ path, blob }) => [path, blob]),
  )
  // A file that was moved without git shows as one path gone and its content at a new one.
  const vacated = [...gone.map(([path, { blob }]) => [path, blob] as const), ...committed].filter(
    ([path]) => !files.has(path),
  )
  const lastSeenAt = new Map(vacated.map(([path, blob]) => [blob, path]))
  if (staged.length > 0) writeMemory(workspace, () => {}, staged)

  async function* changes(): AsyncGenerator<FileChange> {
    const read = fileReader(workspace)
    for (const file of changed) {
      const change = await read(file)
      const isEdited = committed.get(file.path) !== change.blob
      const movedFrom = isEdited && file.stats.size > 0 ? lastSeenAt.get(change.blob) : undefined
      yield { ...change, editedAt: isEdited ? file.stats.mtimeMs : undefined, movedFrom }
    }
  }
  let whole = true
  const store = (batch: FileChange[]): void => {
    whole = storeFiles(workspace, tree, batch) && whole
  }
  const finished = await inBatches(changes(), { ...options, stage: 'files', total: changed.length, store })
  db.write(() => {
    for (const [path] of gone) dropFile(db, tree, path)
    writeMark(db, tree, finished && whole ? { watched } : undefined)
    if (finished) state.set(db, `read:${repo.root}`, true)
  })
  return finished
}

function fileReader(workspace: Workspace): (file: ScannedFile) => Promise<FileChange> {
  const drafter = createDrafter(workspace)
  return async ({ stats, ...file }) => {
    const at = stats.mtimeMs
    const reason = irregular(stats) ?? reasonToSkip(file.path, stats.size)
    const content = reason ? undefined : readIfAllowed(join(workspace.repo.root, file.name))
    if (!content) return skippedFile(file, reason ?? 'unreadable', at)
    const blob = blobHash(content)
    if (findFile(workspace.memory.db, file.path, blob) !== undefined) return { ...file, blob }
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
