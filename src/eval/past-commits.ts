import { LIMITS } from '../limits'
import type { Repo } from '../repo/find-repo'
import { git } from '../repo/git'

/** A commit as a task: its subject, the state of the repo before it, and the files there that it changed. */
export type PastCommit = { sha: string; parent: string; goal: string; changed: string[] }

export const MOST_FILES = 10

/** Returns the newest commits that changed one to ten existing files, oldest first. */
export async function pastCommits(repo: Repo, count: number): Promise<PastCommit[]> {
  const read = async (...walk: string[]): Promise<PastCommit[]> => {
    const format = ['-z', '--format=%x01%H %P%x00%s', '--name-only', '--no-renames', '--no-show-signature']
    const which = ['--no-merges', '--diff-filter=MD', `-${count * 3}`, '--ignore-missing', 'HEAD', '--']
    return (await git(repo, ['log', ...walk, ...format, ...which]))
      .split('\x01')
      .map((entry) => {
        const [shas = '', goal = '', ...paths] = entry.split(/\0\n?/)
        const [sha = '', parent = ''] = shas.split(' ')
        return { sha, parent, goal: goal.slice(0, LIMITS.questionCharacters), changed: paths.filter(Boolean) }
      })
      .filter(({ goal, changed }) => goal.trim() && changed.length > 0 && changed.length <= MOST_FILES)
      .slice(0, count)
      .reverse()
  }
  const mainLine = await read('--first-parent')
  // Where all work arrives by merges, the main line has few commits of its own.
  return mainLine.length < count ? read() : mainLine
}
