import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from 'chai'
import { knos, knosJson, type Place, startKnos } from '../support/cli'
import { useLoopbackDht } from '../support/dht'
import { HOOK_PAYLOADS, type HookEvent, isDenial } from '../support/hosts'
import { type Agent, startAgent } from '../support/mcp'
import { scratchRepo } from '../support/repo'
import { startServe } from '../support/sharing'
import { codeFor } from '../teams/people'
import { eventually, hubFilesHolding, inClone, SHOP, useTeams } from './world'

const PITFALL = 'The send test is flaky when the port is reused'

for (const scheme of ['http', 'knos'])
  describe(`a team whose every command, server and hook is a process, over ${scheme}://`, function () {
    this.timeout(300_000)
    const world = useTeams()
    const dht = scheme === 'knos' ? useLoopbackDht() : {}
    type Developer = ReturnType<typeof inClone> & { mcp: Agent }
    let lead: ReturnType<typeof inClone>
    let [ann, bob] = [] as Developer[]
    let [dee, box] = [] as ReturnType<typeof world.person>[]
    const hubs: Awaited<ReturnType<typeof startServe>>[] = []

    const hook = ({ place }: { place: Place }, event: HookEvent, path = '') => {
      const facts = { conversation: 'c1', directory: place.cwd, path: path && join(place.cwd, path) }
      const payload = JSON.stringify(HOOK_PAYLOADS['claude-code'](event, facts))
      return startKnos(place, ['hook', 'claude-code'], payload).ended
    }
    const finds = async ({ mcp }: Developer, query: string, text: string) =>
      (await mcp.call('search', { query })).text.includes(text)

    before(async () => {
      const origin = scratchRepo(SHOP)
      const founder = await world.lead()
      Object.assign(founder.machine.env, dht)
      lead = inClone(founder, origin)
      hubs.push(await startServe(lead.place))
      const developer = async (name: string) => {
        const person = inClone(world.person(dht), origin)
        await knosJson(person.place, 'join', (await codeFor(lead, name)).code)
        return { ...person, mcp: await startAgent(person.place, `${name}-agent`) }
      }
      ann = await developer('ann')
      bob = await developer('bob')
      expect((await knosJson(ann.place, 'share', '.', '--with', 'acme')).synced.sent).to.be.above(4)
    })
    after(() => Promise.all([ann?.mcp.close(), bob?.mcp.close(), ...hubs.map((hub) => hub.stop())]))

    it('records where the hub is, and reaches it there', async () => {
      const { hub } = await knosJson(bob.place, 'team')
      expect([new URL(hub.url).protocol, hub.answers]).to.eql([`${scheme}:`, true])
    })

    it("puts one agent's fact in another's plain search, and in their next brief", async () => {
      expect(await finds(bob, 'fix the flaky send test', PITFALL)).to.equal(false)
      await ann.mcp.call('remember', { fact: PITFALL, kind: 'pitfall', paths: ['test/send.test.js'] })
      const began = performance.now()
      await eventually(() => finds(bob, 'fix the flaky send test', PITFALL))
      console.log(
        `\n  Over ${scheme}://, the fact took ${((performance.now() - began) / 1000).toFixed(1)} s.`,
      )
      const { stdout } = await eventually(() =>
        hook(bob, 'start').then((run) => run.stdout.includes(PITFALL) && run),
      )
      expect(stdout).to.include("ann's ann-agent")
    })

    it("lets one of two racing agents have a path, and denies the other's edit", async () => {
      const racers = [ann, bob]
      const paths = ['lib/response.js']
      const claims = await Promise.all(
        racers.map(({ mcp }, at) =>
          mcp.call('claim', { topic: ['stream bodies', 'etag support'][at], paths }),
        ),
      )
      expect(claims.map(({ data }) => data.status)).to.have.members(['claimed', 'held'])
      const edits = await Promise.all(racers.map((racer) => hook(racer, 'edit', paths[0])))
      expect(edits.map(isDenial)).to.eql(claims.map(({ data }) => data.status === 'held'))

      const [winner, loser] = claims[0].data.status === 'claimed' ? racers : racers.toReversed()
      await winner.mcp.call('done')
      await eventually(async () => !isDenial(await hook(loser, 'edit', paths[0])))
    })

    it('asks the chain nothing while nobody works', async () => {
      const callsIn = async (seconds: number) => {
        const before = world.proxy.calls.length
        await sleep(seconds * 1000)
        return world.proxy.calls.slice(before)
      }
      await eventually(async () => (await callsIn(2)).length === 0)
      expect(await callsIn(Number(process.env.IDLE_SECONDS ?? 5))).to.eql([])
    })

    it('shows a contractor with no clone their folder alone', async () => {
      dee = world.person(dht)
      const { code } = await codeFor({ context: lead.owner }, 'dee', { role: 'reader', only: ['docs'] })
      await knosJson(dee.place, 'join', code)
      const { call, close } = await startAgent(dee.place)
      const statuses = []
      for (const query of ['ledger closed monthly', 'walnuts', 'flaky port'])
        statuses.push((await call('search', { query })).data.status)
      await close()
      expect(statuses).to.eql(['answered', 'nothing', 'nothing'])
    })

    it('follows the hub to another machine with no command, and leaves nothing on the first', async () => {
      expect(hubFilesHolding(lead.machine, PITFALL)).to.not.eql([])
      box = world.person(dht)
      await knosJson(box.place, 'join', (await codeFor(lead, 'box', { role: 'hub' })).code)
      expect(hubFilesHolding(lead.machine, PITFALL)).to.eql([])
      hubs.push(await startServe(box.place))
      await eventually(() => finds(bob, 'fix the flaky send test', PITFALL))
      expect([lead, box].map(({ machine }) => hubFilesHolding(machine, PITFALL).length > 0)).to.eql([
        false,
        true,
      ])
    })

    it('keeps the fact with its machine off, and the last that its agent wrote', async () => {
      await ann.mcp.call('remember', { fact: 'Parting gifts are quinces' })
      await ann.mcp.close()
      expect(await finds(bob, 'fix the flaky send test', PITFALL)).to.equal(true)
      await eventually(() => finds(bob, 'parting gifts', 'quinces'))
    })

    it('waits once for a hub that has gone silent, and exits 1 for a removal that it cannot deliver', async () => {
      const { answers } = await knosJson(ann.place, 'ask', 'parting gifts')
      const hasty = { ...ann.place, env: { ...ann.place.env, KNOS_ASK_TIMEOUT: '1' } }
      process.kill(hubs[1].pid, 'SIGSTOP')
      try {
        const [first, second] = [
          await knosJson(hasty, 'ask', 'walnuts'),
          await knosJson(hasty, 'ask', 'walnuts'),
        ]
        expect([first.status, second.status]).to.eql(['answered', 'answered'])
        expect(first.message).to.equal('Nothing from acme is in this: No reply came in 1 second.')
        expect(second.message).to.include('they are left out')

        const { code, stderr } = await knos(hasty, 'forget', answers[0].id)
        expect(code).to.equal(1)
        expect(stderr).to.include('may still serve 1 item').and.include('knos unshare --with acme')
      } finally {
        process.kill(hubs[1].pid, 'SIGCONT')
      }
      expect((await knosJson(ann.place, 'sync')).removed).to.equal(1)
      expect(hubFilesHolding(box.machine, 'quinces')).to.eql([])
    })
  })
