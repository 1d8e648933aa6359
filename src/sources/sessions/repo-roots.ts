import { dirname, isAbsolute, resolve } from 'node:path'
import { statOf } from '../../hosts/disk'
import { isRooted } from '../../hosts/paths'
import type { Clone } from '../../project/clones'
import { lastClone, listClones } from '../../project/clones'
import { livingClones } from '../../project/other-clones'
import type { Checkout } from '../../project/project'
import { locateRepo, realPath } from '../../repo/find-repo'
import { outsidePath, relativeToRoots, throughLinks } from '../../repo/paths'
import { worktreeRoots } from '../../repo/stamps'

/** `above` is a folder that holds this repo, such as the home folder; `outside` is any other that is in no repo. */
export type Whereabouts = 'this repo' | 'another repo' | 'above' | 'outside'

/** The worktrees of a project's clones, past and present, as sessions name them. */
export type RepoRoots = {
  /** The roots, and every folder above them. */
  folders: string[]
  locate(path: string): Whereabouts
  /** Returns what a touch rests on: a repo path, or an outside one that starts with `/`. A link gives both ends. */
  restsOn(path: string): string[]
  /** Returns the clone that a path is in, if any. */
  cloneAt(path: string): Pick<Clone, 'number' | 'since'> | undefined
  /** Returns these roots with one more, if one is given. */
  including(root: string | undefined): RepoRoots
}

const REMEMBERED_PATHS = 10_000

/** Where agents make worktrees inside the repo. One may be gone before knos has heard of it. */
const INNER_WORKTREE = /^(?:\.\w+\/worktrees|\.worktrees)\/[^/]+\//

export function repoRootsOf(checkout: Checkout, lostRoots: readonly string[] = []): RepoRoots {
  const { machine, repo, access } = checkout
  const living = livingClones(checkout)
  const clones = listClones(access).map((clone) => {
    const there = living.get(clone.number)
    return { ...clone, roots: [...(there ? worktreeRoots(there) : []), ...clone.roots, ...clone.formerRoots] }
  })
  const roots = [
    ...new Set([...worktreeRoots(repo), ...clones.flatMap((clone) => clone.roots), ...lostRoots]),
  ]
  const commonDirs = [...living.values()].map(({ commonDir }) => commonDir)
  const above = new Set(roots.flatMap(parentsOf))
  const home = realPath(machine.home)

  const locate = (written: string): Whereabouts => {
    if (!isAbsolute(written)) return 'outside'
    const path = throughLinks(written)
    const found = locateRepo(machine, [path, ...parentsOf(path)].find(statOf) ?? path)
    if (found && commonDirs.includes(found.commonDir)) return 'this repo'
    // A home folder kept in git is not a project, and a repo around a vanished worktree is not its heir.
    const isAround = found && above.has(found.root) && !roots.includes(found.root)
    if ((!found || isAround) && relativeToRoots(roots, path) !== undefined) return 'this repo'
    if (found && found.root !== home) return 'another repo'
    return above.has(path) ? 'above' : 'outside'
  }

  const restsOn = (written: string): string[] => {
    // Another system's absolute path.
    if (isRooted(written) && !isAbsolute(written)) return [outsidePath(written)]
    const path = resolve(repo.root, written)
    const real = throughLinks(path)
    // Listing the top folder says nothing about what was seen.
    if (roots.includes(real) || above.has(real)) return []
    const inside = [path, real].flatMap((each) => relativeToRoots(roots, each) ?? [])
    const beyond = relativeToRoots(roots, real) === undefined ? [outsidePath(real)] : []
    return [...new Set([...inside, ...inside.map((each) => each.replace(INNER_WORKTREE, '')), ...beyond])]
  }

  const cloneAt = (written: string): Pick<Clone, 'number' | 'since'> | undefined => {
    const path = isAbsolute(written) ? throughLinks(written) : undefined
    const depthIn = (some: readonly string[]): number =>
      (path && relativeToRoots(some, path)?.length) || Infinity
    const [nearest] = clones
      .filter((clone) => depthIn(clone.roots) < Infinity)
      .sort((a, b) => depthIn(a.roots) - depthIn(b.roots) || b.number - a.number)
    // Nothing says whose a lost worktree was, so it counts as the newest clone's.
    return nearest ?? (depthIn(lostRoots) < Infinity ? { number: lastClone(access) } : undefined)
  }

  const widened = remembering((root) => repoRootsOf(checkout, [root]))
  const found: RepoRoots = {
    folders: [...roots, ...above],
    locate: remembering(locate),
    restsOn: remembering(restsOn),
    cloneAt: remembering(cloneAt),
    including: (root) => (root ? widened(root) : found),
  }
  return found
}

/** Returns the folders above a path, nearest first. */
export function parentsOf(path: string): string[] {
  const parent = dirname(path)
  return parent === path ? [] : [parent, ...parentsOf(parent)]
}

function remembering<Result>(find: (path: string) => Result): (path: string) => Result {
  const found = new Map<string, Result>()
  return (path) => {
    if (found.size >= REMEMBERED_PATHS) found.clear()
    if (!found.has(path)) found.set(path, find(path))
    return found.get(path) as Result
  }
}
