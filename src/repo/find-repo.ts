import { readFileSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { KnosError } from '../errors'
import type { Environment, Machine } from '../machine'

/** One worktree of a git repository. */
export type Repo = {
  /** The name of the main worktree's folder. */
  name: string
  /** The top of this worktree. */
  root: string
  gitDir: string
  /** Shared by all worktrees: this is the repo's identity. */
  commonDir: string
  /** What git runs with. */
  env: Environment
}

/** Returns the worktree that holds `dir`, or undefined. Reads git's own files, since a process costs more. */
export function locateRepo({ env }: Machine, dir: string): Repo | undefined {
  const start = realPath(dir)
  for (let root = start; root !== undefined; root = dirname(root) === root ? undefined : dirname(root)) {
    const gitDir = gitDirOf(root)
    if (!gitDir) continue
    const commonDir = realPath(resolve(gitDir, readLine(join(gitDir, 'commondir')) ?? '.'))
    if (!commonDir) continue
    const hidden = basename(commonDir).startsWith('.')
    const name = basename(hidden ? dirname(commonDir) : commonDir).replace(/\.git$/, '')
    return { name, root, gitDir, commonDir, env }
  }
  return undefined
}

/** Returns the worktree that holds `dir`. Throws if there is none. */
export function findRepo(machine: Machine, dir: string): Repo {
  const repo = locateRepo(machine, dir)
  if (repo) return repo
  const problem = realPath(dir) ? 'is not in a git repository' : 'does not exist'
  throw new KnosError('not_a_repo', `${resolve(dir)} ${problem}.`, {
    hint: 'Go to a repo, name one with -C <dir>, or run `git init` there.',
  })
}

function gitDirOf(root: string): string | undefined {
  const dotGit = join(root, '.git')
  const pointer = readLine(dotGit)?.match(/^gitdir: (.+)/)?.[1]
  const gitDir = realPath(pointer ? resolve(root, pointer) : dotGit)
  return gitDir && readLine(join(gitDir, 'HEAD')) !== undefined ? gitDir : undefined
}

/** Returns the path with every symlink resolved, or undefined if nothing is there. */
export function realPath(path: string): string | undefined {
  try {
    return realpathSync.native(path)
  } catch {
    return undefined
  }
}

/** Returns the first line of a file, or undefined if it is not a readable file. */
export function readLine(path: string): string | undefined {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined
    return readFileSync(path, 'utf8').split(/\r?\n/, 1)[0]
  } catch {
    return undefined
  }
}
