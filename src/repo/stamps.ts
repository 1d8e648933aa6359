import { lstatSync, readdirSync, type Stats } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { isPartial } from './config'
import { type Repo, readLine, realPath } from './find-repo'

/** Returns what `lstat` says, or undefined if the path cannot be reached. */
export function lstatOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })
  } catch {
    return undefined
  }
}

/** Returns a value that changes whenever the file does; '' for one that is not there. */
export function stampOf(stats: Stats | undefined): string {
  return stats ? `${stats.size}:${stats.ctimeMs}:${stats.mtimeMs}` : ''
}

/** Returns a value that changes whenever a local branch or any worktree's HEAD moves, or a partial clone fetches. */
export function refsStamp(repo: Repo): string {
  const { commonDir } = repo
  const files = [
    ...['packed-refs', 'shallow', 'reftable/tables.list'].map((name) => join(commonDir, name)),
    ...worktreeGitDirs(repo).map((gitDir) => join(gitDir, 'reftable/tables.list')),
  ]
  // Loose refs are read rather than timed: two commits can land within one tick of the file clock.
  const refs = [
    ...worktreeGitDirs(repo).map((gitDir) => join(gitDir, 'HEAD')),
    ...filesUnder(join(commonDir, 'refs/heads')),
  ]
  return [
    ...files.map((file) => stampOf(lstatOf(file))),
    fetchedStamp(repo),
    ...refs.map((ref) => `${ref.slice(commonDir.length)} ${readLine(ref)}`),
  ].join('\n')
}

/** Returns a value that changes whenever a partial clone has fetched some of what it lacked; '' for a whole one. */
export function fetchedStamp(repo: Repo): string {
  return isPartial(repo) ? stampOf(lstatOf(join(repo.commonDir, 'objects/pack'))) : ''
}

/** Returns the git directory of the main worktree and of each linked one. */
export function worktreeGitDirs({ commonDir }: Repo): string[] {
  const linked = join(commonDir, 'worktrees')
  return [commonDir, ...(lstatOf(linked) ? readdirSync(linked).map((name) => join(linked, name)) : [])]
}

/** Returns the top folder of every worktree that still exists, this one first. */
export function worktreeRoots(repo: Repo): string[] {
  const dotGits = worktreeGitDirs(repo).map((gitDir) =>
    resolve(gitDir, readLine(join(gitDir, 'gitdir')) ?? '.'),
  )
  const roots = dotGits.filter((path) => /[\\/]\.git$/.test(path)).map((path) => realPath(dirname(path)))
  return [...new Set([repo.root, ...roots.filter((root) => root !== undefined)])]
}

function filesUnder(dir: string): string[] {
  try {
    return readdirSync(dir, { withFileTypes: true }).flatMap((entry) =>
      entry.isDirectory() ? filesUnder(join(dir, entry.name)) : [join(dir, entry.name)],
    )
  } catch {
    // git removes a folder of refs as it packs them.
    return []
  }
}
