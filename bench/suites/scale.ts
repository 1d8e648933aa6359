import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { PlainFts } from '../../src/store/plain-fts'
import { grouped } from '../../src/text/phrases'
import { isStopWord } from '../../src/text/stop-words'
import { TURNS_PER_SESSION, WORDS_PER_TURN, writeSession } from '../support/made-up-session'
import { questionOn, textMaker } from '../support/made-up-text'
import type { Row } from '../support/row'
import { scratchPlace, search, withAgent } from '../support/subject'
import { against, race, timePoint } from '../support/timing'

/** Reads ever more session turns, with the word frequencies of a repo, and times warm searches over them. */
export async function run([repo = '', ...sizes]: string[]): Promise<Row[]> {
  const text = textMaker(repo)
  const turn = (number: number): string => text(number, WORDS_PER_TURN)
  const rows: Row[] = []
  for (const size of sizes.length > 0 ? sizes.map(Number) : [100_000, 1_000_000]) {
    const place = scratchPlace()
    for (let first = 0; first < size; first += TURNS_PER_SESSION) writeSession(place, first, turn)
    const { seconds, megabytes } = timePoint(place)
    rows.push({
      work: `First \`point\`, ${grouped(size)} turns`,
      knos: `${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB`,
    })

    const plain = new PlainFts(numbered(size, turn), join(place.home, 'plain.db'))
    const question = (round: number): string => questionOn(turn((round * 7919) % size))
    // With its stop words the bare query would match nearly every row, and be too easy to beat.
    const keywords = (round: number): string =>
      question(round)
        .split(/\W/)
        .filter((word) => !isStopWord(word.toLowerCase()))
        .join(' ')
    const times = await withAgent(place, (agent) =>
      race(
        100,
        (round) => search(agent, question(round)),
        (round) => plain.search(keywords(round), 5),
      ),
    )
    rows.push(against(`Warm \`search\`, ${grouped(size)} passages`, 'bare FTS5', times))
    rmSync(place.home, { recursive: true })
  }
  return rows
}

function* numbered(size: number, turn: (number: number) => string): Generator<string> {
  for (let number = 0; number < size; number++) yield turn(number)
}
