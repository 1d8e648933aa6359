import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { KnosError } from '../errors'
import { checkLimit, LIMITS } from '../limits'
import { type Repo, realPath } from './find-repo'
import { worktreeRoots } from './stamps'

/** Returns whether `path` is `folder` or under it, by whole segments: `src` does not cover `src-old`. */
export function isWithin(path: string, folder: string): boolean {
  return folder === '.' ? !path.startsWith('/') : path === folder || path.startsWith(`${folder}/`)
}

/** Returns an absolute path as a repo path under the innermost of `roots` that holds it, or undefined. */
export function relativeToRoots(roots: readonly string[], absolute: string): string | undefined {
  const paths = roots
    .map((root) => relative(root.normalize(), absolute.normalize()))
    .filter((path) => path !== '..' && !path.startsWith(`..${sep}`) && !isAbsolute(path))
    .sort((a, b) => a.length - b.length)
  return paths[0] === undefined ? undefined : paths[0].split(sep).join('/') || '.'
}

/**
 * Returns the repo path that someone means by `typed` when standing in `from`, or undefined if it is
 * outside the repo. A repo path uses `/` and composed accents, and is `.` for the top.
 */
export function resolveRepoPath(repo: Repo, from: string, typed: string): string | undefined {
  const absolute = absoluteOf(realPath(from) ?? from, typed)
  if (absolute === undefined) return undefined
  const roots = worktreeRoots(repo)
  return relativeToRoots(roots, absolute) ?? relativeToRoots(roots, throughLinks(absolute))
}

/** The same from the spelling alone: it follows no link, and knows of no other worktree. */
export function pathAsWritten({ root }: Repo, from: string, typed: string): string | undefined {
  const absolute = absoluteOf(from, typed)
  return absolute && relativeToRoots([root], absolute)
}

function absoluteOf(from: string, typed: string): string | undefined {
  checkLimit('The path', typed.length, LIMITS.nameCharacters)
  return typed.includes('\0') ? undefined : resolve(from, typed.trim().replaceAll('\\', '/'))
}

/** The same as `resolveRepoPath`, but throws for a path that is empty or outside the repo. */
export function toRepoPath(repo: Repo, from: string, typed: string): string {
  const path = typed.trim() ? resolveRepoPath(repo, from, typed) : undefined
  if (path === undefined) throw outsideRepo(repo, typed)
  return path
}

/** Returns the error for a path that leads out of the repo. */
export function outsideRepo(repo: Repo, typed: string): KnosError {
  return new KnosError('outside_repo', `"${typed}" is not a path inside ${repo.name}.`, {
    hint: 'Name a file or folder in the repo, such as src.',
  })
}

/** Returns the repo path that a repo path leads to through symlinks; itself if it leads out of the repo. */
export function behindLinks({ root }: Repo, path: string): string {
  return relativeToRoots([root], throughLinks(join(root, path))) ?? path
}

/** Returns the path with symlinks resolved as far as it exists. */
export function throughLinks(absolute: string): string {
  const parent = dirname(absolute)
  return (
    realPath(absolute) ?? (parent === absolute ? absolute : join(throughLinks(parent), basename(absolute)))
  )
}

/** Returns an absolute path as the store keeps one that is outside the repo. */
export function outsidePath(absolute: string): string {
  return absolute.replaceAll('\\', '/').replace(/^\/*/, '/').normalize()
}
