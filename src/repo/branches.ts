import { join } from 'node:path'
import { KnosError } from '../errors'
import { type Repo, readLine } from './find-repo'
import { git, gitList } from './git'
import { worktreeGitDirs } from './stamps'

/** Returns each local branch's name and newest commit. */
export async function listBranches(repo: Repo): Promise<Map<string, string>> {
  const lines = await gitList(
    repo,
    ['for-each-ref', '--format=%(objectname) %(refname:lstrip=2)', 'refs/heads'],
    '\n',
  )
  return new Map(lines.map((line) => [line.slice(line.indexOf(' ') + 1), line.slice(0, line.indexOf(' '))]))
}

/** Returns the commit that this worktree has checked out, or undefined before the first one. */
export async function headCommit(repo: Repo): Promise<string | undefined> {
  const [sha] = await gitList(repo, ['rev-list', '--ignore-missing', '--max-count=1', 'HEAD', '--'], '\n')
  return sha
}

/** Returns the commits that history starts from: every local branch, and every detached HEAD. */
export async function listTips(repo: Repo): Promise<string[]> {
  const [branches, head] = await Promise.all([listBranches(repo), headCommit(repo)])
  const heads = worktreeGitDirs(repo).map((gitDir) => readLine(join(gitDir, 'HEAD')))
  const tips = [...branches.values(), head, ...heads]
  return [...new Set(tips.filter((tip): tip is string => /^(?!0+$)[\da-f]{40,64}$/.test(tip ?? '')))].sort()
}

/** Returns the branch that `origin` calls its default, else a usual name, else the only or current one. */
export async function defaultBranch(repo: Repo): Promise<string> {
  const target = (ref: string): Promise<string> =>
    git(repo, ['symbolic-ref', '--quiet', ref]).then(
      (name) => name.trim().replace(/^refs\/(heads|remotes\/origin)\//, ''),
      () => '',
    )
  const [branches, origin, current] = await Promise.all([
    listBranches(repo),
    target('refs/remotes/origin/HEAD'),
    target('HEAD'),
  ])
  const only = branches.size === 1 ? [...branches.keys()] : []
  const name = [origin, 'main', 'master', 'trunk', ...only, current].find((branch) => branches.has(branch))
  if (name) return name
  throw new KnosError('no_branch', `${repo.name} has no default branch with commits.`, {
    hint: 'Commit first, or name a branch with --branch.',
  })
}

/** Returns each commit that HEAD does not reach, with the first of these branches that does. */
export async function listUnmerged(
  repo: Repo,
  branches: ReadonlyMap<string, string>,
): Promise<Map<string, string>> {
  const input = `${[...branches.values(), '^HEAD'].join('\n')}\n`
  const lines = await gitList(repo, ['rev-list', '--parents', '--ignore-missing', '--stdin'], '\n', input)
  const parents = new Map(lines.map((line) => line.split(' ')).map(([sha = '', ...others]) => [sha, others]))
  const unmerged = new Map<string, string>()
  for (const [name, tip] of branches) {
    // An array visits what is pushed to it during the loop.
    const reached = [tip]
    for (const sha of reached) {
      if (unmerged.has(sha) || !parents.has(sha)) continue
      unmerged.set(sha, name)
      reached.push(...(parents.get(sha) ?? []))
    }
  }
  return unmerged
}
