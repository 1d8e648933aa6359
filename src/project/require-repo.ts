import { existsSync, readdirSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import { KnosError } from '../errors'
import type { Machine } from '../machine'
import type { Repo } from '../repo/find-repo'
import { findRepo, locateRepo, realPath } from '../repo/find-repo'
import { isNickname } from '../text/nickname'
import { workspaceAbove } from './workspaces'

const REPOS_NAMED = 4

/** Returns the worktree that holds a folder. In one that holds repos instead, the error says how to use them together. */
export function requireRepo(machine: Machine, dir: string): Repo {
  const repo = locateRepo(machine, dir)
  if (repo) return repo
  const workspace = workspaceAbove(machine, dir)
  if (workspace)
    throw new KnosError('not_a_repo', `This needs one repo of workspace ${workspace.name}.`, {
      hint: `Name it with -C, or as \`repo\`: ${workspace.members.map(({ name }) => name).join(', ')}.`,
    })
  const hint = offerWorkspace(machine, dir)
  if (!hint) return findRepo(machine, dir)
  throw new KnosError('not_a_repo', `${resolve(dir)} is not in a git repository.`, { hint })
}

/** Returns the repos that lie directly in a folder, unless that is the home folder. */
export function reposIn(machine: Machine, dir: string): Repo[] {
  const here = realPath(dir)
  if (!here || here === realPath(machine.home)) return []
  try {
    return readdirSync(here)
      .sort()
      .filter((name) => existsSync(join(here, name, '.git')))
      .flatMap((name) => locateRepo(machine, join(here, name)) ?? [])
  } catch {
    // It is a file, or cannot be listed.
    return []
  }
}

/** Returns the advice for a folder that has several repos in it, and no workspace yet. */
export function offerWorkspace(machine: Machine, dir: string): string | undefined {
  const here = realPath(dir) ?? dir
  const repos = reposIn(machine, dir).map(({ root }) => basename(root))
  if (repos.length < 2) return undefined
  const name = basename(here)
    .replace(/[^\p{L}\p{N}-]+/gu, '-')
    .replace(/^-+|-+$/g, '')
    .slice(0, 40)
  const some = [...repos.slice(0, REPOS_NAMED), ...(repos.length > REPOS_NAMED ? ['…'] : [])].join(', ')
  return `To use its repos (${some}) together, run \`knos workspace add ${isNickname(name) ? name : '<name>'}\` here. Or go to one of them.`
}
