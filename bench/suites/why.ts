import { PlainFts } from '../../src/store/plain-fts'
import { readRecords } from '../support/json-lines'
import { commitMessages } from '../support/repo-text'
import type { Row } from '../support/row'
import { scratchPlace, search, withAgent } from '../support/subject'

type Case = { q: string; q_named: string; gold: string[] }

/** Asks why-questions of a repo, files and all, and looks for the gold commit in the top 5. */
export async function run([path = '', repo = '']: string[]): Promise<Row[]> {
  const cases = readRecords<Case>(path)
  const commits = commitMessages(repo)
  const plain = new PlainFts(commits.map(({ message }) => message))
  return withAgent(scratchPlace(repo), async (agent) => {
    const rows: Row[] = []
    for (const [wording, field] of [
      ['named', 'q_named'],
      ['paraphrased', 'q'],
    ] as const) {
      let ours = 0
      let theirs = 0
      for (const { gold, [field]: question } of cases) {
        ours += Number(
          (await search(agent, question)).answers.some(({ source }) => gold.includes(source.ref)),
        )
        theirs += Number(plain.search(question, 5).some((at) => gold.includes(commits[at]?.sha ?? '')))
      }
      const work = `Why-questions, ${wording}: gold commit in the top 5`
      rows.push({ work, knos: `${ours} of ${cases.length}`, baseline: `FTS5 over commits alone ${theirs}` })
    }
    return rows
  })
}
