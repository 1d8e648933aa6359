import { join } from 'node:path'
import type { Repo } from '../repo/find-repo'
import { lstatOf } from '../repo/stamps'

/** Returns the paths that the worktree lacks. It looks at the disk, where private files are, so it is for the owner. */
export function missingPaths({ root }: Repo, paths: readonly string[]): string[] {
  return [...new Set(paths)].filter((path) => !lstatOf(join(root, path)))
}
