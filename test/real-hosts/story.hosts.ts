import { existsSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect } from 'chai'
import { knosJson, type Place } from '../support/cli'
import { scratchRepo } from '../support/repo'
import { scratchMachine } from '../support/scratch'
import { CLIENTS, installClients, OFFLINE, play } from './clients'

describe('the real clients', function () {
  this.timeout(600_000)
  let place: Place

  before(async () => {
    const { env } = scratchMachine(OFFLINE)
    place = {
      cwd: scratchRepo({ 'README.md': '# Shop\n' }).root,
      env: { ...env, PATH: installClients() + delimiter + env.PATH },
    }
    for (const client of CLIENTS) client.prepare(place)
    await knosJson(place, 'remember', 'Marmalade jobs must be idempotent.', '--kind', 'constraint')
    expect((await knosJson(place, 'connect', '--write')).handshake.ok).to.equal(true)
  })

  for (const client of CLIENTS)
    it(`${client.host} shakes hands with knos`, async () => {
      expect(await client.handshake(place)).to.match(client.connected)
    })

  // Each client holds once and is turned away once; then two of a kind must be told apart.
  const pairs = CLIENTS.flatMap((holder, at) => [
    [holder, CLIENTS[(at + 1) % CLIENTS.length]],
    [holder, holder],
  ])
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

  it('pass the doctor, and still load their settings after a disconnect', async () => {
    const { checks } = await knosJson(place, 'doctor')
    const hosts = checks.filter(({ area }: { area: string }) => area === 'host')
    expect(hosts.filter(({ status }: { status: string }) => status !== 'ok')).to.eql([])
    await knosJson(place, 'disconnect')
    for (const client of CLIENTS)
      expect(await client.handshake(place)).not.to.match(/knos\W.*(connected|search)|invalid|error/i)
  })
})
