import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Environment } from '../machine'
import type { Repo } from './find-repo'
import { readLine } from './find-repo'
import { gitList } from './git'
import { lstatOf } from './stamps'

/** Returns the branch that is checked out, or undefined if none is. */
export async function currentBranch(repo: Repo): Promise<string | undefined> {
  const name = /^ref: refs\/heads\/(.+)/.exec(readLine(join(repo.gitDir, 'HEAD')) ?? '')?.[1]
  // With a reftable, HEAD holds only this stand-in.
  return name === '.invalid' ? (await gitList(repo, ['branch', '--show-current'], '\n'))[0] : name
}

/** Returns a test of whether a local branch still exists. It starts no process, and says yes where only git can tell. */
export function branchTest({ commonDir }: Repo): (name: string) => boolean {
  if (lstatOf(join(commonDir, 'reftable'))) return () => true

  let packed: string | undefined
  return (name) => {
    if (lstatOf(join(commonDir, 'refs/heads', name))?.isFile()) return true
    packed ??= readIfThere(join(commonDir, 'packed-refs'))
    return packed.includes(` refs/heads/${name}\n`)
  }
}

/** Returns the files that were changed, added or deleted since the last commit, tracked ones first. */
export async function uncommittedFiles(repo: Repo): Promise<string[]> {
  const entries = await gitList(
    { ...repo, env: { ...repo.env, ...(await withoutFilters(repo)) } },
    ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=all'],
    '\0',
  )
  return [...new Set(entries.map((entry) => entry.slice(3).normalize()))]
}

/** `git status` passes a touched file through its filter, and reading must not run a repo's own programs. */
async function withoutFilters(repo: Repo): Promise<Environment> {
  const own = [join(repo.commonDir, 'config'), join(repo.gitDir, 'config.worktree')].map(readIfThere)
  // Few repos could define one, and asking git would double the wait.
  if (!/filter|include/i.test(own.join())) return {}
  const keys = await gitList(repo, ['config', '--list', '--name-only', '-z'], '\0')
  const filters = keys.filter((key) => /^filter\..*\.(?:clean|process|required)$/s.test(key))
  const first = Number(repo.env.GIT_CONFIG_COUNT) || 0
  return Object.fromEntries([
    ['GIT_CONFIG_COUNT', String(first + filters.length)],
    ...filters.flatMap((key, at) => [
      [`GIT_CONFIG_KEY_${first + at}`, key],
      [`GIT_CONFIG_VALUE_${first + at}`, ''],
    ]),
  ])
}

function readIfThere(file: string): string {
  return lstatOf(file) ? readFileSync(file, 'utf8') : ''
}
