import { existsSync, readFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { KnosError } from '../errors'
import type { Machine } from '../machine'
import type { Repo } from '../repo/find-repo'
import { locateRepo } from '../repo/find-repo'
import { relativeToRoots } from '../repo/paths'
import { worktreeRoots } from '../repo/stamps'
import type { OuterRules, StoredRules } from '../store/access/rules'
import { readRules } from '../store/access/rules'
import { Database } from '../store/database'
import { settings } from '../store/settings'
import { livingClones } from './other-clones'
import type { Checkout } from './project'

/** Copies in the rules of each repo that holds a clone of this one, so that what is marked there is private here too. */
export function recordOuterRules(checkout: Checkout, folderOf: (repo: Repo) => string): void {
  const { machine, access } = checkout
  const repos = [...livingClones(checkout)].sort(([a], [b]) => a - b).map(([, repo]) => repo)
  const outer = repos
    .flatMap((repo) => enclosing(machine, repo))
    .flatMap(({ holder, places }): OuterRules[] => {
      const { patterns, followed } = rulesIn(folderOf(holder), holder)
      return patterns.length > 0
        ? places.map((place) => ({ root: holder.root, place, patterns, followed }))
        : []
    })
  if (JSON.stringify(outer) !== JSON.stringify(settings.get(access, 'outer') ?? []))
    settings.set(access, 'outer', outer)
}

/** Returns the repos that any worktree of this one lies in, the outermost first, and where in each. */
function enclosing(machine: Machine, repo: Repo): { holder: Repo; places: string[] }[] {
  const above = (root: string): Repo[] => {
    const holder = dirname(root) === root ? undefined : locateRepo(machine, dirname(root))
    return holder ? [...above(holder.root), holder] : []
  }
  return [...new Set([...worktreeRoots(repo), ...submoduleRoot(repo)])].sort().flatMap((root) =>
    above(root)
      .filter((holder) => holder.commonDir !== repo.commonDir)
      .map((holder) => {
        // A submodule's git folder keeps its first path, which counts before the outer repo has read of a move.
        const first = relativeToRoots([join(holder.gitDir, 'modules')], repo.commonDir)
        return {
          holder,
          places: [...new Set([relativeToRoots([holder.root], root) ?? [], first ?? []].flat())],
        }
      }),
  )
}

/** A linked worktree of a submodule may be anywhere. Only git's config says where the submodule itself is. */
function submoduleRoot({ gitDir, commonDir }: Repo): string[] {
  const config = join(commonDir, 'config')
  if (gitDir === commonDir || !existsSync(config)) return []
  const path = /^\s*worktree = "?(.+?)"?\s*$/m.exec(readFileSync(config, 'utf8'))?.[1]
  return path ? [resolve(commonDir, path)] : []
}

function rulesIn(folder: string, holder: Repo): Pick<StoredRules, 'patterns' | 'followed'> {
  if (!existsSync(join(folder, 'access.db')) && !existsSync(join(folder, 'memory.db')))
    return { patterns: [], followed: [] }
  let access: Database | undefined
  try {
    access = new Database(join(folder, 'access.db'))
    return readRules(access)
  } catch (cause) {
    throw new KnosError(
      'outer_rules_lost',
      `This repo is inside ${holder.root}, whose private rules cannot be read.`,
      {
        hint: 'Run `knos doctor` there.',
        cause,
      },
    )
  } finally {
    access?.close()
  }
}
