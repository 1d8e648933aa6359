import { readdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import { openSqlite } from '../../src/store/sqlite'
import { knosJson } from '../../test/support/cli'
import { writeClaudeSession } from '../../test/support/sessions'
import { readRecords } from '../support/json-lines'
import { fillTemplate } from '../support/made-up-credentials'
import { percent, type Row } from '../support/row'
import { scratchPlace, search, withAgent } from '../support/subject'

const SEEDS = ['a', 'b', 'c']

/** Counts the made-up credentials that an agent cannot get back, and the false alarms in each repo. */
export async function run(repos: string[]): Promise<Row[]> {
  const rows = [...(await scoreHalf('tuning')), ...(await scoreHalf('held-out'))]
  for (const repo of repos) rows.push(await countAlarms(repo))
  return rows
}

/** Only totals are given, so that the held-out half stays unseen. */
async function scoreHalf(half: string): Promise<Row[]> {
  const place = scratchPlace()
  const prompts = readRecords<{ text: string }>(join(__dirname, `../data/credentials-${half}.jsonl`))
    .flatMap(({ text }) => SEEDS.map((seed) => fillTemplate(text, seed)))
    .map((prompt, at) => ({ ...prompt, tag: `ticket${1000 + at}` }))
  for (const { tag, text } of prompts)
    writeClaudeSession(place.home, { directory: place.cwd, beats: [{ person: `About ${tag}.\n${text}` }] })

  const hidden = new Set<string>()
  await withAgent(place, async (agent) => {
    for (const { tag, secret = '' } of prompts) {
      const { answers } = await search(agent, tag)
      if (!answers.some(({ text }) => text.includes(tag) && text.includes(secret))) hidden.add(tag)
    }
  })
  return [true, false].map((hasSecret) => {
    const all = prompts.filter(({ secret }) => (secret !== undefined) === hasSecret)
    const count = all.filter(({ tag }) => hidden.has(tag)).length
    return {
      work: `${half}: ${hasSecret ? 'credentials' : 'harmless look-alikes'} hidden`,
      knos: `${count} of ${all.length} (${percent(count, all.length)})`,
    }
  })
}

/** Every alarm counts as false, though a few are real test keys. */
async function countAlarms(repo: string): Promise<Row> {
  const place = scratchPlace(repo)
  await knosJson(place, 'point')
  const files = readdirSync(place.home, { recursive: true, encoding: 'utf8' })
  const memory = openSqlite(join(place.home, files.find((file) => basename(file) === 'memory.db') ?? ''))
  const { passages, alarms } = memory
    .prepare(
      `SELECT count(*) AS passages, count(credential) AS alarms FROM passages WHERE kind IN ('commit', 'file')`,
    )
    .get() as { passages: number; alarms: number }
  memory.close()
  return {
    work: `${basename(repo)}: passages hidden for a credential`,
    knos: `${alarms} of ${passages} (${((1000 * alarms) / passages).toFixed(2)} in 1,000)`,
  }
}
