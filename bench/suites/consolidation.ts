import { PlainFts } from '../../src/store/plain-fts'
import { readRecords } from '../support/json-lines'
import type { Row } from '../support/row'
import { scratchPlace, search, withAgent } from '../support/subject'

type FactSet = { context: string; questions: string[]; answers: string[][] }

/** Remembers MemoryAgentBench's numbered facts in order, raw, and checks that the first answer is the current one. */
export async function run([path = '']: string[]): Promise<Row[]> {
  const rows: Row[] = []
  for (const { context, questions, answers } of readRecords<FactSet>(path)) {
    const facts = [...context.matchAll(/^\d+\. (.+)$/gm)].map(([, fact = '']) => fact)
    const plain = new PlainFts(facts)
    let ours = 0
    let theirs = 0
    await withAgent(scratchPlace(), async (agent) => {
      for (const fact of facts) await agent.call('remember', { fact })
      for (const [at, question] of questions.entries()) {
        const isRight = (text: string = ''): number =>
          Number(answers[at]?.some((answer) => text.includes(answer)))
        ours += isRight((await search(agent, question)).answers[0]?.text)
        theirs += isRight(facts[plain.search(question, 1)[0] ?? -1])
      }
    })
    rows.push({
      work: `Fact consolidation, ${facts.length} facts: the first answer is the current fact`,
      knos: `${ours} of ${questions.length}`,
      baseline: `FTS5 ${theirs}`,
    })
  }
  return rows
}
