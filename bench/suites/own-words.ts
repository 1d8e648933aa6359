import { basename } from 'node:path'
import { createContext } from '../../src'
import { evalQuestions } from '../../src/actions/eval/eval-questions'
import type { Hits } from '../../src/eval/score-questions'
import { scratchMachine } from '../../test/support/scratch'
import { readRecords } from '../support/json-lines'
import type { Row } from '../support/row'

type Scored = { name: string; questions: number; alone: Hits; withWordings: Hits }

/** Asks each repo its questions from one file, as `knos eval` does. Misses go to stderr, unless the file is held out. */
export async function run([file = '', ...repos]: string[]): Promise<Row[]> {
  const cases = readRecords<{ repo: string }>(file)
  const scored: Scored[] = []
  for (const cwd of repos) {
    const name = basename(cwd)
    const content = JSON.stringify(cases.filter(({ repo }) => repo === name))
    const context = createContext({ cwd, machine: scratchMachine() })
    const result = await evalQuestions(context, { content }).finally(context.close)
    const { questions, alone, withWordings = alone, misses, unknown } = result
    if (unknown.length > 0) console.error(`Not in the memory of ${name}: ${unknown.join(', ')}`)
    if (!basename(file).includes('held-out')) for (const miss of misses) console.error(JSON.stringify(miss))
    scored.push({ name, questions, alone, withWordings })
  }
  return [...scored.map((each) => [each]), ...(scored.length > 1 ? [scored] : [])].flatMap(rowsOf)
}

function rowsOf(some: Scored[]): Row[] {
  const sum = (count: (each: Scored) => number): number => some.reduce((all, each) => all + count(each), 0)
  const names = some.map(({ name }) => name).join(', ')
  return (['alone', 'withWordings'] as const).map((way) => ({
    work: `${names}, ${way === 'alone' ? 'alone' : 'with three wordings'}: an answer in the top 3`,
    knos: `${sum((each) => each[way].knos)} of ${sum(({ questions }) => questions)}`,
    baseline: `FTS5 ${sum((each) => each[way].plain)}`,
  }))
}
