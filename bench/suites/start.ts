import { appendFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { FACT_KINDS } from '../../src/facts/kinds'
import { HOUR, isoTime } from '../../src/text/time'
import { BIN } from '../../test/support/cli'
import { repoAt } from '../../test/support/repo'
import { scratchDir } from '../../test/support/scratch'
import { type Beat, writeClaudeSession } from '../../test/support/sessions'
import { textMaker } from '../support/made-up-text'
import type { Row } from '../support/row'
import { scratchPlace, withAgent } from '../support/subject'
import { against, node, race } from '../support/timing'

const SESSIONS = 2000
const EXCHANGES = 10
const BRANCHES = 40
const FACTS = 200

/** Times the built start hook beside bare Node, in a clone of a repo that has 2,000 sessions. */
export async function run([source = '']: string[]): Promise<Row[]> {
  const repo = repoAt(scratchDir('clone'))
  repo.git('clone', '-q', source, '.')
  const place = scratchPlace(repo.root)
  const text = textMaker(source)
  const files = repo.git('ls-files').split('\n')
  const branches = [repo.git('branch', '--show-current')]
  for (let number = 1; number < BRANCHES; number++) {
    branches.push(`topic-${number}`)
    repo.git('branch', `topic-${number}`)
  }

  const began = Date.now() - 2 * SESSIONS * HOUR
  const converse = (number: number): void => {
    const exchange = (step: number): Beat[] => [
      {
        person:
          step === 0 && number % 5 === 0 ? `Never use ${text(number, 4)}.` : text(number * 20 + step, 25),
      },
      { edit: join(repo.root, files[(number * 7 + step) % files.length] ?? '') },
      { assistant: text(number * 20 + EXCHANGES + step, 80) },
    ]
    const ending: Beat[] = [
      { todos: { [text(number, 6)]: true, [`Left ${number}`]: false } },
      { run: 'npm test', prints: `Error: ${text(number, 12)}`, exit: 1 },
    ]
    writeClaudeSession(place.home, {
      directory: repo.root,
      at: isoTime(began + number * HOUR),
      branch: branches[number % 2 === 0 ? 0 : number % BRANCHES] ?? '',
      beats: [...Array.from({ length: EXCHANGES }, (_, step) => exchange(step)).flat(), ...ending],
    })
  }
  for (let number = 0; number < SESSIONS; number++) converse(number)
  appendFileSync(join(repo.root, files[0] ?? ''), '\n')
  writeFileSync(join(repo.root, 'draft.txt'), 'A draft.\n')
  await withAgent(place, async (agent) => {
    for (let number = 0; number < FACTS; number++)
      await agent.call('remember', { fact: text(number, 16), kind: FACT_KINDS[number % FACT_KINDS.length] })
  })

  const hook = (event: string): string =>
    node(
      place,
      [BIN, 'hook', 'claude-code'],
      JSON.stringify({ hook_event_name: event, session_id: 'bench', cwd: repo.root }),
    ).stdout
  let held = SESSIONS
  const timed = async (work: string, before: () => void): Promise<Row> => {
    const start = (): void => {
      // A hook that fails is quick, and says nothing.
      if (!hook('SessionStart').includes(`Left ${held - 2}`))
        throw new Error('The brief lacks the latest session.')
    }
    const [, ...times] = await race(25, before, start, () => node(place, ['-e', '0']))
    return against(work, 'bare Node', times)
  }
  const converseHere = (): void => {
    converse(held)
    held += 2
  }
  return [
    await timed('The start hook, 2,000 sessions, after an end hook', () => {
      converseHere()
      hook('SessionEnd')
    }),
    await timed('The same, when no hook saw the last session end', converseHere),
  ]
}
