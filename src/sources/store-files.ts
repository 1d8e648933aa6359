import { writeMemory } from '../access/sorting'
import type { Checkout, Project } from '../project/project'
import type { Rename } from '../repo/commits'
import { carryForgotten, filesWithForgotten } from '../store/memory/carry-forgotten'
import { dropFile, putFile, type TreeFile } from '../store/memory/trees'
import { addFile, type FileDraft, findFile } from '../store/memory/write-files'
import type { TreeChange } from './follow-content'
import { prepareToFollow } from './follow-content'

/** A file to put in a tree. It has no draft when that version is already stored. */
export type FileChange = TreeFile & { blob: string; draft?: FileDraft; movedFrom?: string | undefined }

/** Returns the change for a file that is counted but not read. */
export function skippedFile(file: TreeFile, skipped: string, at: number): FileChange {
  return { ...file, blob: skipped, draft: { path: file.path, blob: skipped, at, skipped, chunks: [] } }
}

/**
 * Returns a function that puts files in a tree, in one write, and says whether none must be read again.
 * What was marked or forgotten at one path follows its content to another within that write.
 */
export async function fileStorer(
  checkout: Checkout,
  tree: number,
  change: TreeChange,
): Promise<(changes: readonly FileChange[]) => boolean> {
  const { store } = checkout
  const followMarked = await prepareToFollow(checkout, change)
  const vacated = filesWithForgotten(store).filter((path) => !change.after.has(path))
  return (changes) =>
    store.write(() => {
      const whole = storeFiles(checkout, tree, changes)
      const paths = changes.map(({ path }) => path)
      carryForgotten(store, paths)
      carryForgotten(
        store,
        paths.filter((path) => !change.before.has(path)),
        vacated,
      )
      followMarked(paths)
      return whole
    })
}

function storeFiles(project: Project, tree: number, changes: readonly FileChange[]): boolean {
  const renames = changes.flatMap(({ movedFrom, path }): Rename[] =>
    movedFrom ? [{ from: movedFrom, to: path }] : [],
  )
  return writeMemory(
    project,
    (writer) => {
      let whole = true
      for (const change of changes) {
        const origin = change.draft
          ? addFile(writer, change.draft)
          : findFile(writer.store, change.path, change.blob)
        if (origin !== undefined) putFile(writer.store, tree, origin, change)
        else {
          // Another process let go of that version after this one had found it stored.
          dropFile(writer.store, tree, change.path)
          whole = false
        }
      }
      return whole
    },
    renames,
  )
}
