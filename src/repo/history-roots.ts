import { plainAddress } from './config'
import type { Repo } from './find-repo'
import { git, gitList } from './git'

/** A commit with no parent. `written` is its author and their date, which outlive an amend or a filter. */
export type Root = { sha: string; written: string }

/** Returns where the history of some commits begins. In a shallow clone, that is where it was cut. */
export async function listRoots(repo: Repo, tips: readonly string[]): Promise<Root[]> {
  const args = ['rev-list', '--max-parents=0', '--format=%H %at %ae', '--stdin']
  const lines = tips.length > 0 ? await gitList(repo, args, '\n', `${tips.join('\n')}\n`) : []
  return lines
    .filter((line) => !line.startsWith('commit '))
    .map((line) => ({ sha: line.slice(0, line.indexOf(' ')), written: line.slice(line.indexOf(' ') + 1) }))
}

/** Returns whether the repo has any of these commits, on a branch or not. */
export async function hasAnyCommit(repo: Repo, shas: readonly string[]): Promise<boolean> {
  return (await existingCommits(repo, shas)).length > 0
}

/** Returns the whole sha of each of these commits that the repo has, on a branch or not. */
export async function existingCommits(repo: Repo, shas: readonly string[]): Promise<string[]> {
  const args = ['rev-list', '--no-walk', '--ignore-missing', '--missing=allow-any', '--stdin']
  return shas.length > 0 ? gitList(repo, args, '\n', `${shas.join('\n')}\n`) : []
}

/** Returns where the repo was cloned from, the same over ssh and https and with no password; '' if nowhere. */
export async function originOf(repo: Repo): Promise<string> {
  return plainAddress(await git(repo, ['config', '--get', 'remote.origin.url']).catch(() => ''))
}
