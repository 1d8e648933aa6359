import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { repoAt, type ScratchRepo, scratchRepo } from '../../test/support/repo'

/** A commit as a task: its subject, the state of the repo before it, and the files there that it changed. */
export type PastCommit = { parent: string; goal: string; gold: string[] }

const MOST_FILES = 10

/** Returns the newest commits on the first-parent line that changed up to ten files, oldest first. */
export function pastCommits(source: string, count: number): PastCommit[] {
  const format = ['--format=%x00%P%n%s', '--name-only', '--no-renames', '--diff-filter=MD']
  const log = execFileSync('git', ['log', '--first-parent', '--no-merges', `-${count * 3}`, ...format], {
    cwd: source,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  })
  return log
    .split('\0')
    .map((entry) => {
      const [parent = '', goal = '', ...paths] = entry.trim().split('\n')
      return { parent, goal, gold: paths.filter(Boolean) }
    })
    .filter(({ gold }) => gold.length > 0 && gold.length <= MOST_FILES)
    .slice(0, count)
    .reverse()
}

/** Returns a repo that has the source's objects and no branch, so its history ends at whatever is checked out. */
export function branchlessCopy(source: string): ScratchRepo {
  const copy = scratchRepo()
  const objects = resolve(source, repoAt(source).git('rev-parse', '--git-path', 'objects'))
  writeFileSync(join(copy.root, '.git/objects/info/alternates'), `${objects}\n`)
  return copy
}
