import { execFileSync } from 'node:child_process'
import { appendFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { grouped } from '../../src/text/phrases'
import { BIN, type Place } from '../../test/support/cli'
import { startAgent } from '../../test/support/mcp'
import { questionOn, textMaker } from '../support/made-up-text'
import { median, type Row } from '../support/row'
import { scratchPlace, search } from '../support/subject'
import { node } from '../support/timing'
import { largePath, largeRepo } from './large-repo'

const ROUNDS = 3

/** Meets generated repos of each size through a new server, and then times what small changes add to a question. */
export async function run([repo = '', ...sizes]: string[]): Promise<Row[]> {
  const text = textMaker(repo)
  const rows: Row[] = []
  for (const size of sizes.length > 0 ? sizes.map(Number) : [3000, 30_000]) {
    const place = scratchPlace(largeRepo(size, text))
    const question = questionOn(text(0, 25))
    const found = [...(await firstRead(place, question)), ...smallChanges(place, question)]
    rows.push(...found.map((row) => ({ ...row, work: `${grouped(size)} files: ${row.work}` })))
  }
  return rows
}

async function firstRead(place: Place, question: string): Promise<Row[]> {
  const agent = await startAgent(place)
  const start = performance.now()
  const calls: { ms: number; behind: boolean }[] = []
  while (calls.at(-1)?.behind !== false) {
    if (calls.length > 0) await sleep(2000)
    const asked = performance.now()
    const { behind = false } = await search(agent, question)
    calls.push({ ms: performance.now() - asked, behind })
  }
  const whole = performance.now() - start
  const kilobytes = Number(execFileSync('ps', ['-o', 'rss=', '-p', String(agent.pid)], { encoding: 'utf8' }))
  await agent.close()
  const [first, ...later] = calls
  const seconds = (ms: number = 0): string => `${(ms / 1000).toFixed(2)} s`
  return [
    { work: 'first `search`', knos: `${seconds(first?.ms)}${first?.behind ? ', `behind`' : ''}` },
    { work: 'slowest later `search`', knos: seconds(Math.max(0, ...later.map(({ ms }) => ms))) },
    { work: 'all read after', knos: seconds(whole) },
    { work: "the server's memory then", knos: `${(kilobytes / 1024).toFixed(0)} MB` },
  ]
}

function smallChanges(place: Place, question: string): Row[] {
  const changes: Record<string, (round: number) => unknown> = {
    'an edited file': (round) => appendFileSync(join(place.cwd, largePath(round)), '// Edited.\n'),
    'a new file': (round) => writeFileSync(join(place.cwd, `new${round}.ts`), 'export {}\n'),
    'a new private rule': (round) => node(place, [BIN, 'private', largePath(100 + round)]),
  }
  const timeAsk = (): number => {
    const start = performance.now()
    node(place, [BIN, 'ask', question])
    return performance.now() - start
  }
  return Object.entries(changes).map(([name, change]) => {
    // Each is followed by an idle question, so that drift hits both alike.
    const pairs = Array.from({ length: ROUNDS }, (_, round) => {
      change(round)
      return { after: timeAsk(), idle: timeAsk() }
    })
    return {
      work: `\`knos ask\` after ${name}`,
      knos: `${median(pairs.map(({ after, idle }) => after - idle)).toFixed(0)} ms more`,
      baseline: `idle ${median(pairs.map(({ idle }) => idle)).toFixed(0)} ms`,
    }
  })
}
