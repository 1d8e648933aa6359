import { basename } from 'node:path'
import { readRecords } from '../support/json-lines'
import type { Row } from '../support/row'
import { scratchPlace, search, withAgent } from '../support/subject'
import { against, race, type Work } from '../support/timing'

type Case = { repo: string; question: string; also: string[] }

const ROUNDS = 200

/** Times warm searches for the questions of `own-words`, with their three other wordings and without. */
export async function run([file = '', ...repos]: string[]): Promise<Row[]> {
  const rows: Row[] = []
  for (const root of repos) {
    const name = basename(root)
    const cases = readRecords<Case>(file).filter(({ repo }) => repo === name)
    const times = await withAgent(scratchPlace(root), (agent) => {
      const asking =
        (isWorded: boolean): Work =>
        (round) => {
          const { question = '', also } = cases[round % cases.length] ?? {}
          return search(agent, question, isWorded ? { also } : {})
        }
      return race(ROUNDS, asking(true), asking(false))
    })
    rows.push(against(`Warm \`search\` of ${name}, with three other wordings`, 'alone', times))
  }
  return rows
}
