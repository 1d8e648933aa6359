import { basename } from 'node:path'
import { readRecords } from '../support/json-lines'
import type { Row } from '../support/row'
import { scratchPlace, search, withAgent } from '../support/subject'

type Pair = { old: string; new: string; label: 'retire' | 'keep' }
type Outcome = 'retired' | 'flagged' | 'untouched'

/** Remembers each pair in turn, with no other fact current, and sees what becomes of the old one. */
export async function run(paths: string[]): Promise<Row[]> {
  const rows: Row[] = []
  for (const path of paths) {
    const outcomes: Record<Pair['label'], Outcome[]> = { retire: [], keep: [] }
    await withAgent(scratchPlace(), async (agent) => {
      for (const pair of readRecords<Pair>(path)) {
        const old = (await agent.call('remember', { fact: pair.old })).data
        const next = (await agent.call('remember', { fact: pair.new })).data
        // Asked in the old fact's own words, which is the hardest case for putting the newer first.
        const { answers } = await search(agent, pair.old)
        const isFlagged = next.conflictsWith.includes(old.id) && answers[0]?.id === next.id
        outcomes[pair.label].push(
          next.superseded.includes(old.id) ? 'retired' : isFlagged ? 'flagged' : 'untouched',
        )
        for (const { id } of [old, next]) await agent.call('forget', { id })
      }
    })
    const count = (label: Pair['label'], outcome: Outcome): number =>
      outcomes[label].filter((each) => each === outcome).length
    const [retired, flagged] = [count('retire', 'retired'), count('retire', 'flagged')]
    rows.push(
      {
        work: `${basename(path)}: replaced facts retired, or flagged with the newer first`,
        knos: `${retired + flagged} of ${outcomes.retire.length} (${retired} retired)`,
      },
      {
        work: `${basename(path)}: true facts wrongly retired`,
        knos: `${count('keep', 'retired')} of ${outcomes.keep.length} (${count('keep', 'flagged')} flagged)`,
      },
    )
  }
  return rows
}
