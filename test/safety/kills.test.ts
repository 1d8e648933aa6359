import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from 'chai'
import fc from 'fast-check'
import { createContext } from '../../src/access/context'
import { point } from '../../src/actions/point'
import { remember } from '../../src/actions/remember'
import { knosJson, type Place, startKnos } from '../support/cli'
import { startAgent } from '../support/mcp'
import { refsOf, scratchProject, textsOf } from '../support/project'
import { seeded } from '../support/property'
import { scratchMachine } from '../support/scratch'
import { writeClaudeSession } from '../support/sessions'
import { addBulk, expectSound, storedFacts } from '../support/store-files'

/** Shared between the three tests. `npm run test:soak` runs 100. */
const KILLS = Number(process.env.KILLS ?? 6)

/** When to kill, each as a share of a whole run. */
function moments(salt: number) {
  const draws = { seed: seeded(0).seed + salt, numRuns: Math.ceil(KILLS / 3), unbiased: true }
  return fc.sample(fc.integer({ min: 0, max: 999 }), draws).map((draw) => draw / 1000)
}

async function timed<Result>(work: () => Promise<Result>) {
  const began = performance.now()
  return { result: await work(), took: performance.now() - began }
}

async function readByCommand(place: Place) {
  const { child, ended } = startKnos(place, ['point'])
  return { kill: () => child.kill('SIGKILL'), ended }
}

/** A server reads the repo when it is first asked something. */
async function readByServer(place: Place) {
  const { pid, call } = await startAgent(place)
  const ended = call('search', { query: 'batch' }).catch((error) => error)
  return { kill: () => process.kill(pid, 'SIGKILL'), ended }
}

describe('a process killed at a random moment', function () {
  this.timeout(60_000 + KILLS * 10_000)

  it('leaves a first read for the next `point` to finish, with nothing missing or doubled', async () => {
    const { repo } = scratchProject()
    addBulk(repo, 4, 10)
    const newMachine = () => {
      const machine = scratchMachine()
      const beats = Array.from({ length: 100 }, (_, turn) => ({ person: `Marmalade number ${turn}` }))
      writeClaudeSession(machine.home, { directory: repo.root, beats })
      return { machine, place: { cwd: repo.root, env: machine.env } }
    }
    const { result: whole, took } = await timed(() => knosJson(newMachine().place, 'point'))
    expect(whole.counts).to.include({ commit: 5, session: 100, symbol: 1200 })

    for (const [round, moment] of moments(0).entries()) {
      const { machine, place } = newMachine()
      const owner = createContext({ cwd: repo.root, machine })
      // Half of the runs have to make the databases too.
      const earlier = round % 4 > 1 ? [(await remember(owner, { fact: 'Pelicans nest here' })).id] : []
      owner.close()
      const { kill, ended } = await (round % 2 ? readByServer : readByCommand)(place)
      await Promise.race([sleep(took * moment), ended])
      kill()
      await ended

      expect((await point(owner)).counts).to.eql({ ...whole.counts, fact: earlier.length })
      expect(await refsOf(owner, 'pelicans')).to.eql(earlier)
      expect(await refsOf(owner, 'part3x9Step29')).to.include('src/part3x9.ts:59')
      owner.close()
      expectSound(machine)
    }
  })

  it('loses no fact that `remember` printed, and replaces a keyed fact wholly or not at all', async () => {
    const { owner, place, machine } = scratchProject()
    const start = (fact: string) => startKnos(place, ['remember', fact, '--key', 'mascot', '--json'])
    let current = 'The mascot is pelican0'
    const { took } = await timed(() => start(current).ended)

    for (const [round, moment] of moments(1).entries()) {
      const fact = `The mascot is pelican${round + 1}`
      const { child, ended } = start(fact)
      // The first half of a run is Node starting. A run that gets as far as its reply dies on the spot.
      await Promise.race([
        sleep((took * (1 + moment)) / 2),
        new Promise((said) => child.stdout.once('data', said)),
      ])
      child.kill('SIGKILL')
      const allowed = (await ended).stdout ? [[fact]] : [[fact], [current]]
      expect(allowed).to.deep.include(await textsOf(owner, 'mascot'))

      await remember(owner, { fact, key: 'mascot' })
      expect(await textsOf(owner, 'mascot')).to.eql([fact])
      current = fact
      owner.close()
      expectSound(machine)
    }
  })

  it('loses no fact that a server acknowledged', async () => {
    const { owner, place, machine } = scratchProject()
    const acknowledged = new Map<string, string>()
    for (const [round, moment] of moments(2).entries()) {
      const agent = await startAgent(place)
      const write = async (count: number) => {
        const fact = `Crate${round}x${count} holds walnuts`
        const { data, failed, text } = await agent.call('remember', { fact })
        expect(failed, text).to.equal(false)
        acknowledged.set(data.id, fact)
      }
      await write(0)
      const writing = (async () => {
        for (let count = 1; ; count++) await write(count)
      })().catch((error) => error)
      await sleep(200 * moment)
      process.kill(agent.pid, 'SIGKILL')
      expect(String(await writing)).to.match(/Connection closed|Not connected|EPIPE/)

      const stored = await storedFacts(owner)
      expect([...acknowledged].filter(([id, fact]) => stored.get(id) !== fact)).to.eql([])
      owner.close()
      expectSound(machine)
    }
  })
})
