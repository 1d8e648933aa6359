import { spawnSync } from 'node:child_process'
import { readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from 'chai'
import fc from 'fast-check'
import { ask } from '../../src/actions/ask'
import { forget } from '../../src/actions/forget'
import { remember } from '../../src/actions/remember'
import { sendChanges } from '../../src/actions/teams/send-changes'
import { sync } from '../../src/actions/teams/sync'
import { revealKey } from '../../src/chain/wallet/wallet'
import { hubFolder } from '../../src/hub/hub'
import { knosHome, type Machine } from '../../src/machine'
import { listTeams, saveTeam } from '../../src/sharing/teams/team-records'
import { Database } from '../../src/store/database'
import { type Place, startKnos } from '../support/cli'
import { scratchDir } from '../support/scratch'
import { startServe } from '../support/sharing'
import type { Someone } from '../teams/people'
import { startWire, type Wire } from './wire'
import { hubFilesHolding, type Member, type Team, tell, useTeams } from './world'

/** `npm run test:soak` runs 100. */
const KILLS = Number(process.env.KILLS ?? 4)

const CONTENTS = [
  'PRAGMA integrity_check',
  'PRAGMA foreign_key_check',
  'SELECT key, digest FROM items ORDER BY 1',
  'SELECT p.id, p.kind, ref, version FROM passages p JOIN origins o ON o.id = origin ORDER BY 1',
  'SELECT kind, ref, version FROM origins ORDER BY 1, 2, 3',
  'SELECT ref, version, t.path FROM origin_paths op JOIN origins o ON o.id = origin JOIN paths t ON t.id = op.path ORDER BY 1, 2, 3',
  'SELECT m.path, version FROM tree_files m JOIN origins o ON o.id = origin ORDER BY 1',
  'SELECT ref FROM tree_commits JOIN origins o ON o.id = origin ORDER BY 1',
  'SELECT text FROM journal ORDER BY 1',
  'SELECT signed FROM signed_facts ORDER BY 1',
  'SELECT sum(passages) FROM index_sizes',
]

function slicesOn(machine: Machine) {
  const folder = join(hubFolder(machine, listTeams(machine)[0]), 'slices')
  return readdirSync(folder)
    .filter((name) => name.endsWith('.db'))
    .map((name) => {
      const slice = new Database(join(folder, name))
      const contents = CONTENTS.map((query) => slice.all(query))
      slice.close()
      return contents
    })
}

describe('a sync that is cut short', function () {
  this.timeout(180_000 + KILLS * 60_000)
  const world = useTeams()
  let team: Team
  let ann: Member
  let box: Someone
  let wire: Wire
  let hub: Awaited<ReturnType<typeof startServe>>

  async function startHub(place: Place = box.place) {
    hub = await startServe(place, '--public-url', wire.url, '--rate', '100000')
    wire.to = hub.url
  }
  async function killHub() {
    process.kill(hub.pid, 'SIGKILL')
    await hub.stop()
  }

  /** What a hub with the same key and an empty disk is sent. */
  async function sentAfresh() {
    const { machine, context } = world.person({ KNOS_PRIVATE_KEY: revealKey(box.machine) })
    saveTeam(machine, () => listTeams(box.machine)[0])
    const empty = await world.startHub(context, { publicUrl: wire.url })
    wire.to = empty.url
    expect((await sync(ann.owner)).failures).to.eql([])
    await empty.close()
    wire.to = hub.url
    return slicesOn(machine)
  }

  before(async () => {
    team = await world.team()
    wire = await startWire()
    box = await team.member('box', { role: 'hub' })
    await startHub()
    ann = await team.sharer('ann')
  })
  after(async () => {
    await hub.stop()
    wire.stop()
  })

  it(`leaves a slice equal to one sent afresh, after ${KILLS} kills of either side`, async () => {
    const chances = fc.record({ batch: fc.nat(1), delay: fc.nat(120), isAnswered: fc.boolean() })
    let last = await tell(ann, 'Round 0 is pomelo0x')
    for (const [round, { batch, delay, isAnswered }] of fc
      .sample(chances, { seed: 17, numRuns: KILLS, unbiased: true })
      .entries()) {
      const files = Array.from({ length: 8 }, (_, at) => [
        `lib/part${(round * 3 + at) % 20}.md`,
        `Part ${at} of round ${round}.\n`,
      ])
      ann.repo.commit(`Do round ${round}`, Object.fromEntries(files))
      await forget(ann.owner, { id: last.id })
      last = {
        ...last,
        ...(await remember(ann.agent, { fact: `Round ${round + 1} is pomelo${round + 1}x` })),
      }

      // `point` trusts its ledger, and `sync` asks the hub what it has.
      const sender = startKnos(ann.place, [round % 8 < 6 ? 'point' : 'sync'])
      const isHubKilled = round % 2 === 1
      let [batches, wasKilled] = [0, false]
      wire.meddle = async ({ route }, forward) => {
        if (route !== 'batch' || batches++ !== batch) return forward()
        const reply = forward()
        await (isAnswered ? reply : sleep(delay))
        if (isHubKilled) await killHub()
        else sender.child.kill('SIGKILL')
        wasKilled = true
        return { status: 502 }
      }
      await sender.ended
      wire.meddle = undefined
      expect(wasKilled, sender.output.stderr).to.equal(true)
      // Every other round starts from what a kill left.
      if (!isHubKilled) continue

      await startHub()
      await sendChanges(ann.owner)
      expect([round, round + 1].map((at) => hubFilesHolding(box.machine, `pomelo${at}x`).length > 0)).to.eql([
        false,
        true,
      ])
      const held = slicesOn(box.machine)
      expect(held).to.have.length(1)
      expect(held, `after round ${round}`).to.eql(await sentAfresh())
      await sync(ann.owner)
    }
  })

  it("loses nothing that was acknowledged when the hub's disk fills, and takes the rest once there is room", async function () {
    if (spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', scratchDir()]).status !== 0) this.skip()
    await hub.stop()
    // The hub runs in a mount namespace of its own, on a small filesystem that holds a copy of its home.
    const home = scratchDir('disk')
    const script = 'mount -t tmpfs -o size=24m none "$KNOS_HOME" && cp -a "$0/." "$KNOS_HOME" && exec "$@"'
    const through = ['unshare', '-rm', 'sh', '-c', script, knosHome(box.machine)]
    await startHub({ cwd: box.place.cwd, env: { ...box.place.env, KNOS_HOME: home }, through })
    const disk = `/proc/${hub.pid}/root${home}`
    const found = async () =>
      (await ask(team.lead.context, { question: 'salak' })).answers.map(({ text }) => text).sort()

    const first = await tell(ann, 'A salak is acknowledged')
    expect(() => writeFileSync(join(disk, 'filler'), Buffer.alloc(24 * 2 ** 20))).to.throw('ENOSPC')
    ann.repo.commit('Add a long guide', {
      'docs/long.md': Array.from({ length: 5000 }, (_, at) => `Step${at} follows.\n`).join(''),
    })
    await tell(ann, 'Boxes of salak wait for room')
    expect(ann.notices.at(-1)).to.include("The hub's disk is full")

    // What the disk held at its fullest is all that the next hub starts from.
    process.kill(hub.pid, 'SIGSTOP')
    rmSync(knosHome(box.machine), { recursive: true })
    spawnSync('cp', ['-a', `${disk}/.`, knosHome(box.machine)])
    await killHub()
    await startHub()
    expect(await found()).to.eql(['A salak is acknowledged'])
    await forget(ann.owner, { id: first.id })
    await sendChanges(ann.owner)
    expect(await found()).to.eql(['Boxes of salak wait for room'])
  })
})
