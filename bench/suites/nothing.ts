import { basename, join } from 'node:path'
import { PlainFts } from '../../src/store/plain-fts'
import { readRecords } from '../support/json-lines'
import { commitMessages, filesMention } from '../support/repo-text'
import type { Row } from '../support/row'
import { scratchPlace, search, withAgent } from '../support/subject'

type Case = { question: string; subject: string; also: string[] }

const QUESTIONS = 50

/** Asks each repo the first 50 model-labelled questions whose subject is nowhere in its files or commits. */
export async function run(repos: string[]): Promise<Row[]> {
  const rows: Row[] = []
  for (const repo of repos) {
    const messages = commitMessages(repo).map(({ message }) => message.toLowerCase())
    const cases = readRecords<Case>(join(__dirname, '../data/unrelated-questions.jsonl'))
      .filter(
        ({ subject }) =>
          !filesMention(repo, subject) && !messages.some((message) => message.includes(subject)),
      )
      .slice(0, QUESTIONS)
    let ours = 0
    let worded = 0
    await withAgent(scratchPlace(repo), async (agent) => {
      for (const { question, also } of cases) {
        ours += Number((await search(agent, question)).status === 'nothing')
        worded += Number((await search(agent, question, { also })).status === 'nothing')
      }
    })
    const plain = new PlainFts(messages)
    const theirs = cases.filter(({ question }) => plain.search(question, 1).length === 0).length
    rows.push(
      {
        work: `Things ${basename(repo)} never mentions: \`nothing\``,
        knos: `${ours} of ${cases.length}`,
        baseline: `FTS5 ${theirs}`,
      },
      { work: 'The same, with three other wordings', knos: `${worded} of ${cases.length}`, baseline: '' },
    )
  }
  return rows
}
