import { grouped } from '../../src/text/phrases'
import { knosJson } from '../../test/support/cli'
import { startAgent } from '../../test/support/mcp'
import { scratchRepo } from '../../test/support/repo'
import { TURNS_PER_SESSION, WORDS_PER_TURN, writeSession } from '../support/made-up-session'
import { questionOn, textMaker } from '../support/made-up-text'
import type { Row } from '../support/row'
import { scratchPlace, search } from '../support/subject'
import { against, race } from '../support/timing'

const REPOS = 10

/** Times a warm search of ten repos against one of a single repo that has the same turns. */
export async function run([repo = '', typed = '100000']: string[]): Promise<Row[]> {
  const text = textMaker(repo)
  const turn = (number: number): string => text(number, WORDS_PER_TURN)
  const size = Number(typed)
  const [one, many] = [scratchPlace(), scratchPlace()]
  const members = Array.from({ length: REPOS }, (_, at) => ({
    ...many,
    cwd: scratchRepo({ 'name.md': `Repo ${at}\n` }, `repo-${at}`).root,
  }))
  for (let first = 0; first < size; first += TURNS_PER_SESSION) {
    writeSession(one, first, turn)
    writeSession(members[(first / TURNS_PER_SESSION) % REPOS] ?? many, first, turn)
  }
  for (const place of [one, ...members]) await knosJson(place, 'point')
  for (const place of members) await knosJson(place, 'workspace', 'add', 'all')

  const question = (round: number): string => questionOn(turn((round * 7919) % size))
  const agents = await Promise.all([members[0] ?? many, one].map((place) => startAgent(place)))
  const times = await race(100, ...agents.map((agent) => (round: number) => search(agent, question(round))))
  await Promise.all(agents.map((agent) => agent.close()))
  return [against(`Warm \`search\`, ${REPOS} repos with ${grouped(size)} passages in all`, 'one repo', times)]
}
