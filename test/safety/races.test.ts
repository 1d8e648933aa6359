import { rmSync } from 'node:fs'
import { expect } from 'chai'
import { done } from '../../src/actions/done'
import { point } from '../../src/actions/point'
import { status } from '../../src/actions/status'
import { knosHome } from '../../src/machine'
import { knos, knosJson, type Place } from '../support/cli'
import { type Agent, startAgent } from '../support/mcp'
import { scratchProject } from '../support/project'
import { addBulk, expectSound, storedFacts } from '../support/store-files'

const EIGHT = ['anchor', 'bucket', 'candle', 'donkey', 'engine', 'falcon', 'garden', 'hammer']

/** Each worker's claim, where any two collide. */
const RACES = {
  'one topic': () => ({ topic: 'queue migration', paths: [] }),
  'overlapping paths': (worker: number) => ({
    topic: EIGHT[worker],
    paths: [['src', 'src/queue', 'src/queue/jobs.ts'][worker % 3]],
  }),
}

/** Writes facts one after another until told to stop, and returns their ids. */
async function write(agent: Agent, name: string, goOn: (count: number) => boolean) {
  const ids: string[] = []
  while (goOn(ids.length)) {
    const { data, failed, text } = await agent.call('remember', {
      fact: `${name}${ids.length} holds walnuts`,
    })
    expect(failed, text).to.equal(false)
    ids.push(data.id)
  }
  return ids
}

async function claimByCommand(place: Place, { topic, paths }: { topic: string; paths: string[] }) {
  const { stdout } = await knos(place, 'claim', topic, ...paths.flatMap((path) => ['--path', path]), '--json')
  return JSON.parse(stdout).status ?? stdout
}

describe('processes at work on one memory', function () {
  this.timeout(180_000)
  const { repo, owner, place, machine } = scratchProject()
  let agents: Agent[] = []
  before(async () => {
    addBulk(repo, 4, 15)
    agents = await Promise.all(EIGHT.map(() => startAgent(place)))
  })
  after(() => Promise.all(agents.map((agent) => agent.close())))
  // So each test also races to make the folder and its databases.
  afterEach(() => {
    owner.close()
    expectSound(machine)
    rmSync(knosHome(machine), { recursive: true })
  })

  const ENTRY_POINTS = {
    servers: async (worker: number, work) => {
      const { data, text } = await agents[worker].call('claim', work)
      return data.status ?? text
    },
    commands: (_: number, work) => claimByCommand(place, work),
  }
  for (const [entry, take] of Object.entries(ENTRY_POINTS))
    for (const [prize, workOf] of Object.entries(RACES))
      it(`let one of eight ${entry} claim ${prize}`, async () => {
        for (let round = 0; round < (entry === 'servers' ? 5 : 1); round++) {
          const outcomes = await Promise.all(EIGHT.map((_, worker) => take(worker, workOf(worker))))
          expect(outcomes.sort()).to.eql(['claimed', ...Array(7).fill('held')])
          expect((await status(owner)).claims).to.have.length(1)
          await done(owner)
        }
      })

  it('keep all 200 facts when two servers write 100 each', async () => {
    const ids = await Promise.all([0, 1].map((at) => write(agents[at], EIGHT[at], (count) => count < 100)))
    expect([...(await storedFacts(owner)).keys()])
      .to.have.length(200)
      .and.have.members(ids.flat())
  })

  it('lose nothing when eight servers write for as long as `point` runs', async () => {
    let pointing = true
    const pointed = knosJson(place, 'point').finally(() => {
      pointing = false
    })
    const ids = await Promise.all(
      agents.map((agent, at) => write(agent, EIGHT[at], (count) => pointing && count < 60)),
    )
    expect((await pointed).counts).to.include({ commit: 5, symbol: 1800 })
    expect([...(await storedFacts(owner)).keys()]).to.have.members(ids.flat())
    expect((await point(owner)).counts).to.include({ commit: 5, symbol: 1800, fact: ids.flat().length })
  })
})
