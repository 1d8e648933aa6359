import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { KnosError } from '../errors'
import type { Repo } from '../repo/find-repo'
import { behindLinks, toRepoPath } from '../repo/paths'
import { splitLines } from '../text/line-range'
import type { Context } from './context'

/**
 * Returns the repo path that the caller means. A person types from where they stand, or else from the
 * top; an agent always from the top, since looking at the disk would tell it which private files exist.
 */
export function pathOf({ caller, cwd }: Context, repo: Repo, typed: string): string {
  if (caller.kind !== 'owner') return toRepoPath(repo, repo.root, typed)
  const near = toRepoPath(repo, cwd, typed)
  const isFromTop =
    !existsSync(join(repo.root, near)) &&
    !/^\s*\.\.?[\\/]/.test(typed) &&
    existsSync(join(repo.root, typed.replaceAll('\\', '/')))
  return isFromTop ? toRepoPath(repo, repo.root, typed) : near
}

/** Returns the path that the caller means, less any line numbers, and the path behind it if it is a symlink. */
export function pathsOf(context: Context, repo: Repo, typed: string): string[] {
  const path = pathOf(context, repo, splitLines(typed).name)
  return [...new Set([path, behindLinks(repo, path)])]
}

/** The same as `pathOf`, for text that need not be a path at all. */
export function pathIfAny(context: Context, repo: Repo, typed: string): string | undefined {
  try {
    return pathOf(context, repo, typed)
  } catch (error) {
    if (error instanceof KnosError) return undefined
    throw error
  }
}
