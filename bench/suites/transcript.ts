import { rmSync, statSync } from 'node:fs'
import { BIN } from '../../test/support/cli'
import { writeClaudeSession } from '../../test/support/sessions'
import { textMaker } from '../support/made-up-text'
import type { Row } from '../support/row'
import { scratchPlace } from '../support/subject'
import { against, node, race, timePoint } from '../support/timing'

const BYTES = 2 ** 30
/** Most of a long transcript is what tools returned. */
const WORDS = { person: 30, assistant: 120, output: 8000 }

/** Reads one transcript of a gigabyte, then appends turns to it and asks for each. */
export async function run([repo = '']: string[]): Promise<Row[]> {
  const text = textMaker(repo)
  const place = scratchPlace()
  const session = writeClaudeSession(place.home, { directory: place.cwd })
  const output = text(0, WORDS.output)
  let seed = 0
  do {
    session.append({ person: text(++seed, WORDS.person) }, { shell: 'make test' }, { output })
    session.append({ assistant: text(++seed, WORDS.assistant) })
  } while (statSync(session.file).size < BYTES)
  const { seconds, megabytes } = timePoint(place)

  const askForNewTurn = (round: number): void => {
    const said = `Ticket ${70_000 + round} is about the marmalade queue`
    session.append({ person: said })
    if (!node(place, [BIN, 'ask', said]).stdout.includes(said)) throw new Error(`Not found: ${said}`)
  }
  const times = await race(10, askForNewTurn, () => node(place, ['-e', '0']))
  rmSync(place.home, { recursive: true })
  return [
    { work: 'First `point`, a 1 GB transcript', knos: `${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB` },
    against('`knos ask` for a turn just appended to it', 'bare Node', times),
  ]
}
