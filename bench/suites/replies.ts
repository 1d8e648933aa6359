import { basename } from 'node:path'
import { pastCommits } from '../../src/eval/past-commits'
import { findRepo } from '../../src/repo/find-repo'
import { grouped } from '../../src/text/phrases'
import { scratchMachine } from '../../test/support/scratch'
import type { Row } from '../support/row'
import { scratchPlace, withAgent } from '../support/subject'

const COMMITS = 50

/** Gives the mean size of a reply's text and JSON. The calls are the subjects and files of the last commits. */
export async function run(repos: string[]): Promise<Row[]> {
  const rows: Row[] = []
  for (const repo of repos) {
    const commits = await pastCommits(findRepo(scratchMachine(), repo), COMMITS)
    const files = [...new Set(commits.flatMap(({ changed }) => changed))]
    const calls = {
      search: commits.map(({ goal }) => ({ query: goal })),
      read: files.map((ref) => ({ ref })),
      about: files.map((thing) => ({ thing })),
      route: commits.map(({ goal }) => ({ goal })),
    }
    await withAgent(scratchPlace(repo), async (agent) => {
      for (const [tool, inputs] of Object.entries(calls)) {
        const size = { text: 0, json: 0 }
        for (const input of inputs) {
          const { text, data } = await agent.call(tool, input)
          size.text += text.length / inputs.length
          size.json += JSON.stringify(data).length / inputs.length
        }
        const [text, json] = [size.text, size.json].map((mean) => grouped(Math.round(mean)))
        rows.push({
          work: `Characters in a reply of \`${tool}\`, on ${basename(repo)}`,
          knos: `text ${text}, JSON ${json}: ${(size.json / size.text).toFixed(2)} times`,
        })
      }
    })
  }
  return rows
}
