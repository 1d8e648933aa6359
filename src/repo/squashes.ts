import { readCommits } from './commits'
import type { Repo } from './find-repo'
import { git, gitList } from './git'

/** The commits of a branch, oldest first, and the one that brought all their changes to another. */
export type Squash = { commits: string[]; squash: string }

/** How many later commits are compared with a branch. */
const CANDIDATES = 200
const REFLOG_ENTRIES = 2000

/** Returns how a branch that ended at `tip` was squashed onto `target`, `merged` if that has it as it is, or else undefined. */
export async function findSquash(
  repo: Repo,
  tip: string,
  target: string,
): Promise<Squash | 'merged' | undefined> {
  const commits = await gitList(repo, ['rev-list', '--no-merges', '--reverse', tip, `^${target}`, '--'], '\n')
  if (commits.length === 0) return 'merged'
  const base = (await git(repo, ['merge-base', tip, target])).trim()
  const paths = await gitList(repo, ['diff-tree', '-r', '-z', '--name-only', '--no-renames', base, tip], '\0')
  const touching = [
    '--literal-pathspecs',
    'rev-list',
    '--no-merges',
    '--reverse',
    `--max-count=${CANDIDATES}`,
    target,
    `^${tip}`,
  ]
  const later = paths[0] ? await gitList(repo, [...touching, '--', paths[0]], '\n') : []
  if (later.length === 0) return undefined

  const subjects: string[] = []
  for await (const { message } of readCommits(repo, commits)) subjects.push(message.split('\n', 1).join())
  const ours = await patchId(repo, base, tip)
  const nameOf = (some: readonly string[]): string =>
    [...new Set(some)]
      .map((path) => path.normalize())
      .sort()
      .join('\0')
  for await (const { sha, message, paths: theirs } of readCommits(repo, later)) {
    if (nameOf(theirs) !== nameOf(paths)) continue
    // Settling a conflict changes the patch, but git and the forges list the subjects that they squash.
    const listsThem = commits.length > 1 && subjects.every((subject) => message.includes(subject))
    if (listsThem || (await patchId(repo, `${sha}^`, sha)) === ours) return { commits, squash: sha }
  }
  return undefined
}

/** With no lines of context, which the other branch may have changed. */
async function patchId(repo: Repo, from: string, to: string): Promise<string | undefined> {
  const patch = await git(repo, ['diff-tree', '-p', '-U0', '--no-renames', '--full-index', from, to])
  return (await git(repo, ['patch-id', '--stable'], patch)).split(' ')[0]
}

/**
 * Returns where a deleted branch ended, given where it was last seen. HEAD's reflog outlives the branch's own.
 * It is undefined if the branch was rewritten since, and nothing says into what.
 */
export async function lastTipOf(repo: Repo, branch: string, seenAt: string): Promise<string | undefined> {
  const args = [
    'log',
    '--walk-reflogs',
    '--no-show-signature',
    `--max-count=${REFLOG_ENTRIES}`,
    '--format=%H %gs',
    'HEAD',
    '--',
  ]
  const newestFirst = await gitList(repo, args, '\n').catch(() => [])
  const seen = newestFirst.findIndex((entry) => entry.startsWith(seenAt))
  const since = newestFirst.slice(0, Math.max(0, seen))
  const left = since.findIndex((entry) => entry.includes(` checkout: moving from ${branch} to `))
  if (left >= 0) return newestFirst[left + 1]?.split(' ')[0]
  return /^\w+ (commit \(amend\)|rebase|reset)/.test(since.at(-1) ?? '') ? undefined : seenAt
}
