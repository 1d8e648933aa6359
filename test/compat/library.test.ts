import { execFile } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect } from 'chai'
import { scratchProject } from '../support/project'

const CHECKOUT = join(__dirname, '../..')
const run = promisify(execFile)

/** Prints, before and after a chain action, whether any loaded chunk was bundled from viem. */
const WATCH_VIEM = `
const { existsSync, readFileSync } = require('node:fs')
const knos = require(process.argv[1])
const hasViem = () => Object.keys(require.cache).some(
  (file) => existsSync(file + '.map') && readFileSync(file + '.map', 'utf8').includes('node_modules/viem/'))
async function main(context) {
  await knos.point(context)
  await knos.remember(context, { fact: 'Jobs live in Postgres' })
  await knos.claim(context, { topic: 'jobs' })
  await knos.addPrivate(context, { path: 'pay' })
  await knos.ask(context, { question: 'jobs' })
  await knos.about(context, { thing: 'src' })
  await knos.route(context, { goal: 'jobs' })
  for (const action of [knos.brief, knos.status, knos.listFacts]) await action(context)
  console.log(hasViem())
  await knos.grants(context)
  console.log(hasViem())
}
main(knos.createContext())`

describe('the built library', () => {
  const { place, machine } = scratchProject({ 'src/a.md': 'Walnuts\n' })

  it('runs the example, which leaves the home alone', async () => {
    const { stdout } = await run(process.execPath, [join(CHECKOUT, 'examples/share-a-decision.mjs')], place)
    expect(stdout.trim().split('\n')).to.eql([
      'You: Jobs live in Postgres.',
      'Teammate: Jobs live in Postgres.',
      'Teammate, after unshare: not_shared',
    ])
    expect(readdirSync(machine.home)).to.eql([])
  })

  it('loads viem only for a chain action', async () => {
    expect((await run(process.execPath, ['-e', WATCH_VIEM, CHECKOUT], place)).stdout).to.equal(
      'false\ntrue\n',
    )
  })
})
