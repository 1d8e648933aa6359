import { readFileSync } from 'node:fs'
import { PlainFts } from '../../src/store/plain-fts'
import { percent, type Row } from '../support/row'
import { scratchPlace, search, withAgent } from '../support/subject'

type Fixture = { id: string; title: string; content: string; tags: string[]; status?: string }
type Suite = { fixtures: Fixture[]; cases: { query: string; expectedItemIds: string[] }[] }

/** Writes Knowl's fixtures through `remember`, forgets the rejected ones, and measures recall at 3. */
export async function run([path = '']: string[]): Promise<Row[]> {
  const { fixtures, cases }: Suite = JSON.parse(readFileSync(path, 'utf8'))
  const recall = (found: readonly (string | undefined)[][]): string => {
    const shares = cases.map(
      ({ expectedItemIds: gold }, at) => gold.filter((id) => found[at]?.includes(id)).length / gold.length,
    )
    return percent(
      shares.reduce((sum, share) => sum + share, 0),
      cases.length,
    )
  }

  const ours = await withAgent(scratchPlace(), async (agent) => {
    const names = new Map<string, string>()
    for (const { id, title, content, tags, status } of fixtures) {
      const { data } = await agent.call('remember', { fact: `${title}: ${content}`, about: tags.join(' ') })
      names.set(data.id, id)
      if (status === 'rejected') await agent.call('forget', { id: data.id })
    }
    const found: (string | undefined)[][] = []
    for (const { query } of cases)
      found.push((await search(agent, query, { limit: 3 })).answers.map(({ id }) => names.get(id)))
    return found
  })

  const kept = fixtures.filter(({ status }) => status !== 'rejected')
  const plain = new PlainFts(kept.map(({ title, content, tags }) => `${title}: ${content} ${tags.join(' ')}`))
  const theirs = cases.map(({ query }) => plain.search(query, 3).map((at) => kept[at]?.id))
  return [
    {
      work: `Knowl's suite, ${cases.length} cases: recall at 3`,
      knos: recall(ours),
      baseline: `FTS5 ${recall(theirs)}`,
    },
  ]
}
