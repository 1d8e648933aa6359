import { readFileSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import { ask, createContext, point, route } from '../../src'
import { PlainFts } from '../../src/store/plain-fts'
import type { ScratchRepo } from '../../test/support/repo'
import { scratchMachine } from '../../test/support/scratch'
import { branchlessCopy, pastCommits } from '../support/past-commits'
import { percent, type Row } from '../support/row'

const COMMITS = 100
const TOP = 5

/** Replays each repo's latest commits: given the subject and all that came before, which files will change? */
export async function run(sources: string[]): Promise<Row[]> {
  const rows: Row[] = []
  for (const source of sources.map((path) => resolve(path))) {
    const copy = branchlessCopy(source)
    const context = createContext({ cwd: copy.root, machine: scratchMachine() })
    const commits = pastCommits(source, COMMITS)
    const recall = { route: 0, search: 0, plain: 0 }
    for (const { parent, goal, gold } of commits) {
      copy.git('checkout', '-q', '--detach', parent)
      const score = (paths: string[]): number =>
        [...new Set(paths)].slice(0, TOP).filter((path) => gold.includes(path)).length / gold.length
      await point(context, {})
      const routed = await route(context, { goal })
      const asked = await ask(context, { question: goal, sources: ['file', 'symbol'], limit: 60 })
      recall.route += score(routed.files?.map(({ path }) => path) ?? [])
      recall.search += score(asked.answers.flatMap(({ paths }) => paths))
      recall.plain += score(byWholeFiles(copy, goal))
    }
    context.close()
    const share = (name: keyof typeof recall): string => percent(recall[name], commits.length)
    rows.push({
      work: `route, ${commits.length} commits of ${basename(source)}: share of the changed files in the top ${TOP}`,
      knos: share('route'),
      baseline: `text alone: knos's search ${share('search')}, FTS5 over whole files ${share('plain')}`,
    })
  }
  return rows
}

function byWholeFiles({ root, git }: ScratchRepo, goal: string): string[] {
  const paths = git('grep', '-Ilz', '').split('\0').filter(Boolean)
  const plain = new PlainFts(paths.map((path) => `${path}\n${readFileSync(join(root, path), 'utf8')}`))
  return plain.search(goal, TOP).flatMap((at) => paths[at] ?? [])
}
