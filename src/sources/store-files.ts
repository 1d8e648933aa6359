import { writeMemory } from '../access/sorting'
import type { Project } from '../project/project'
import type { Rename } from '../repo/commits'
import { dropFile, putFile, type TreeFile } from '../store/memory/trees'
import { addFile, type FileDraft, findFile } from '../store/memory/write-files'

/** A file to put in a tree. It has no draft when that version is already stored. */
export type FileChange = TreeFile & { blob: string; draft?: FileDraft; movedFrom?: string | undefined }

/** Returns the change for a file that is counted but not read. */
export function skippedFile(file: TreeFile, skipped: string, at: number): FileChange {
  return { ...file, blob: skipped, draft: { path: file.path, blob: skipped, at, skipped, chunks: [] } }
}

/** Puts files in a tree, in one write. Returns false if one must be read again. */
export function storeFiles(project: Project, tree: number, changes: readonly FileChange[]): boolean {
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
