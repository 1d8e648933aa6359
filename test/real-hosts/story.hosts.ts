import { existsSync, readFileSync, rmSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect } from 'chai'
import { launcherOn } from '../../src/hosts/launch/launcher'
import { createMachine } from '../../src/machine'
import { BIN, knosJson, type Place } from '../support/cli'
import { connectHost } from '../support/hosts'
import { link } from '../support/programs'
import { scratchRepo } from '../support/repo'
import { scratchDir, scratchMachine } from '../support/scratch'
import { CLIENTS, type Client, installClients, OFFLINE, OPENCODE_2, play } from './clients'

describe('the real clients', function () {
  this.timeout(600_000)
  story(CLIENTS, installClients)
})

describe('OpenCode 2', function () {
  this.timeout(600_000)
  story([OPENCODE_2], () => installClients(['@opencode/cli'], 'opencode2'))
})

function story(clients: Client[], install: () => string) {
  let place: Place

  before(async () => {
    const { env } = scratchMachine(OFFLINE)
    place = {
      cwd: scratchRepo({ 'README.md': '# Shop\n' }).root,
      env: { ...env, PATH: install() + delimiter + env.PATH },
    }
    for (const client of clients) client.prepare(place)
    await knosJson(place, 'remember', 'Marmalade jobs must be idempotent.', '--kind', 'constraint')
    expect((await knosJson(place, 'connect', '--write')).handshake.ok).to.equal(true)
  })

  for (const client of clients)
    it(`${client.host} shakes hands with knos`, async () => {
      expect(await client.handshake(place)).to.match(client.connected)
    })

  // Each client holds once and is turned away once; then two of a kind must be told apart.
  const pairs = clients.flatMap((holder, at) =>
    [...new Set([clients[(at + 1) % clients.length], holder])].map((rival) => [holder, rival]),
  )
  for (const [round, [holder, rival]] of pairs.entries())
    it(`${holder.host} claims a file and edits it, while ${rival.host} is denied until it overrides`, async () => {
      const topic = `chapter${round}`
      const [held, taken] = ['held', 'taken'].map((name) => join(place.cwd, topic, `${name}.txt`))
      await play(holder, place, `Write ${topic} about the heron${round}`, async function* (opening) {
        expect(opening).to.include('Marmalade jobs must be idempotent')
        expect(yield holder.knos('claim', { topic, paths: [topic] })).to.match(/claimed/i)

        await play(rival, place, 'Write it too', async function* (briefed) {
          expect(briefed).to.match(new RegExp(`${topic}\\W+ is held by ${holder.host}`))
          expect(yield rival.write(held)).to.include(`held.txt is held by ${holder.host}`)
          expect(existsSync(held)).to.equal(false)
          yield rival.knos('claim', { topic: 'hotfix', paths: [taken], override: 'It cannot wait' })
          yield rival.write(taken)
          yield { say: 'Overrode.' }
        })

        expect((await knosJson(place, 'status')).claims).to.have.length(1)
        yield holder.write(held)
        yield { say: 'Written.' }
      })
      expect([held, taken].map((file) => readFileSync(file, 'utf8').trim())).to.eql([holder.host, rival.host])
      expect((await knosJson(place, 'status')).claims).to.eql([])
      const { answers } = await knosJson(place, 'ask', `heron${round}`, '--source', 'session')
      expect(answers[0].source.host).to.equal(holder.host)
      expect(answers[0].paths).to.include(`${topic}/held.txt`)
    })

  it('leave histories that hold none of what knos told them', async () => {
    const question = ['ask', 'Marmalade jobs idempotent held until', '--source', 'session']
    expect((await knosJson(place, ...question)).answers).to.eql([])
  })

  for (const client of clients)
    it(`${client.host} still edits, even a held file, once knos has gone`, async () => {
      const machine = createMachine({ env: place.env })
      const file = join(place.cwd, `${client.host}.txt`)
      const script = link(BIN, join(scratchDir(), 'knos.js'))
      await knosJson(place, 'claim', client.host, '--path', file)
      connectHost(machine, client.host, launcherOn(machine, process.execPath, script))
      await play(client, place, 'Write it', async function* () {
        expect(yield client.write(file)).to.include('.txt is held by')
        rmSync(script)
        yield client.write(file)
        yield { say: 'Written.' }
      }).finally(() => connectHost(machine, client.host, launcherOn(machine)))
      expect(readFileSync(file, 'utf8').trim()).to.equal(client.host)
      await knosJson(place, 'done')
    })

  it('pass the doctor, and still load their settings after a disconnect', async () => {
    const { checks } = await knosJson(place, 'doctor')
    const hosts = checks.filter(({ area }: { area: string }) => area === 'host')
    expect(hosts.filter(({ status }: { status: string }) => status !== 'ok')).to.eql([])
    await knosJson(place, 'disconnect')
    for (const client of clients)
      expect(await client.handshake(place)).not.to.match(/knos\W.*(connected|search)|invalid|error/i)
  })
}
