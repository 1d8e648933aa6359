import { basename } from 'node:path'
import { createContext } from '../../src'
import { evalCommits } from '../../src/actions/eval/eval-commits'
import { scratchMachine } from '../../test/support/scratch'
import { percent, type Row } from '../support/row'

/** Replays each repo's last 100 commits, as `knos eval` does. */
export async function run(repos: string[]): Promise<Row[]> {
  const rows: Row[] = []
  for (const cwd of repos) {
    const context = createContext({ cwd, machine: scratchMachine() })
    const { commits, top, recall } = await evalCommits(context, { commits: 100 }).finally(context.close)
    rows.push({
      work: `route, ${commits} commits of ${basename(cwd)}: share of the changed files in the top ${top}`,
      knos: percent(recall.route, 1),
      baseline: `text alone: knos's search ${percent(recall.search, 1)}, FTS5 over whole files ${percent(recall.plain, 1)}`,
    })
  }
  return rows
}
