import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Context } from '../access/context'
import { KnosError } from '../errors'
import type { Repo } from '../repo/find-repo'
import { findRepo } from '../repo/find-repo'
import { git, gitList } from '../repo/git'
import { PlainFts } from '../store/plain-fts'
import { cloneAt } from './clone'
import type { OnStep } from './options'
import { MOST_FILES, pastCommits } from './past-commits'
import { withScratch, withScratchMemory } from './scratch'

/** The two ways in which knos names the files for a goal, best first. */
export type Ranked = { route: string[]; search: string[] }

export type ReplayMiss = { sha: string; goal: string; changed: string[]; got: string[] }

export type ReplayScores = {
  commits: number
  top: number
  /** The mean share of a commit's files that are in the top few, from 0 to 1. */
  recall: Record<keyof Ranked | 'plain', number>
  /** The commits for which `route` named none of them, newest first. */
  misses: ReplayMiss[]
}

export type ReplayOptions = {
  count: number
  top: number
  /** Reads the repo that the context stands in, and ranks its files. */
  rank: (context: Context, goal: string) => Promise<Ranked>
  onStep?: OnStep | undefined
}

/** Replays the latest commits in a clone: given the subject and all that came before, which files will change? */
export async function replay(
  context: Context,
  { count, top, rank, onStep }: ReplayOptions,
): Promise<ReplayScores> {
  const repo = findRepo(context.machine, context.cwd)
  const commits = await pastCommits(repo, count)
  if (commits.length === 0)
    throw new KnosError(
      'no_commits',
      `${repo.name} has no commit that changed 1 to ${MOST_FILES} existing files.`,
      {
        hint: 'Score your own questions instead, with `knos eval <file>`.',
      },
    )
  const head = (await git(repo, ['rev-parse', 'HEAD'])).trim()
  const sums = { route: 0, search: 0, plain: 0 }
  const misses: ReplayMiss[] = []
  await withScratch(context, async (scratch) => {
    // It has no branch, so its history ends at whatever is checked out.
    const clone = await cloneAt(repo, head, scratch)
    await withScratchMemory(scratch, { cwd: clone.root, now: context.machine.now }, async (there) => {
      for (const [done, { sha, parent, goal, changed }] of commits.entries()) {
        onStep?.(done, commits.length)
        await git(clone, ['checkout', '-qf', '--detach', parent])
        const first = (paths: string[]): string[] => [...new Set(paths)].slice(0, top)
        const share = (paths: string[]): number =>
          first(paths).filter((path) => changed.includes(path)).length / changed.length
        const { route, search } = await rank(there, goal)
        sums.route += share(route)
        sums.search += share(search)
        sums.plain += share(await byWholeFiles(clone, goal, top))
        if (share(route) === 0) misses.unshift({ sha, goal, changed, got: first(route) })
      }
    })
  })
  const mean = (way: keyof typeof sums): number => sums[way] / commits.length
  const recall = { route: mean('route'), search: mean('search'), plain: mean('plain') }
  return { commits: commits.length, top, recall, misses }
}

async function byWholeFiles(clone: Repo, goal: string, top: number): Promise<string[]> {
  // git grep fails when there is no text file.
  const paths = await gitList(clone, ['grep', '-Ilz', ''], '\0').catch((): string[] => [])
  function* texts(): Generator<string> {
    for (const path of paths) yield `${path}\n${readFileSync(join(clone.root, path), 'utf8')}`
  }
  const plain = new PlainFts(texts())
  try {
    return plain.search(goal, top).flatMap((at) => paths[at] ?? [])
  } finally {
    plain.close()
  }
}
