import { join, resolve } from 'node:path'
import { grouped } from '../../src/text/phrases'
import { scratchDir } from '../../test/support/scratch'
import { largeTeam } from '../support/large-team'
import { WORDS_PER_TURN } from '../support/made-up-session'
import { questionOn, textMaker } from '../support/made-up-text'
import type { Row } from '../support/row'
import { editHook, oneFact, silentHub } from './hub/on-a-member'
import { allAtOnce, oneSearch } from './hub/on-the-hub'

// The burst is last, since a hub that it swamps stays busy for a while.
const MEASURES = [oneSearch, oneFact, silentHub, editHook, allAtOnce]

/** Times a hub and its members, who share session turns with a repo's word frequencies. It needs Linux. */
export async function run([repo = '', turns = '1000000', members = '50', kept]: string[]): Promise<Row[]> {
  const text = textMaker(repo)
  const turn = (number: number): string => text(number, WORDS_PER_TURN)
  const question = (round: number): string => questionOn(turn((round * 7919) % Number(turns)))
  const folder = join(kept ? resolve(kept) : scratchDir(), `${members}-${turns}`)
  const team = await largeTeam({ folder, members: Number(members), turns: Number(turns), turn })
  const rows: Row[] = [{ work: 'Members, and their passages', knos: `${members}, ${grouped(Number(turns))}` }]
  try {
    for (const measure of MEASURES) rows.push(...(await measure(team, question)))
    return rows
  } finally {
    team.stop()
  }
}
