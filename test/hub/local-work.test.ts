import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { checkoutOf } from '../../src/access/admit'
import { brief } from '../../src/actions/agents/brief'
import { instructions } from '../../src/actions/agents/instructions'
import { ask } from '../../src/actions/ask'
import { claim } from '../../src/actions/claim'
import { done } from '../../src/actions/done'
import { forget } from '../../src/actions/forget'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { remember } from '../../src/actions/remember'
import { share } from '../../src/actions/sharing/share'
import { unshare } from '../../src/actions/sharing/unshare'
import { sendChanges } from '../../src/actions/teams/send-changes'
import { sync } from '../../src/actions/teams/sync'
import { revealKey, saveKey } from '../../src/chain/wallet/wallet'
import { knosHome } from '../../src/machine'
import { knos } from '../support/cli'
import { failsWith } from '../support/rejection'
import { startWire, type Wire } from './wire'
import { hubFilesHolding, type Member, type Team, tell, useTeams } from './world'

describe("a member's machine in trouble", function () {
  this.timeout(180_000)
  const world = useTeams()
  let team: Team
  let ann: Member
  let wire: Wire
  const holds = (text: string) => hubFilesHolding(team.lead.machine, text).length > 0
  const damage = (path: string) => {
    expect(existsSync(path), path).to.equal(true)
    writeFileSync(path, 'not a database '.repeat(500))
  }

  /** Local work goes on, a removal is not taken for delivered, and it is once the trouble has passed. */
  async function workThrough(word: string, trouble: () => () => void) {
    const { id } = await tell(ann, `Mind the ${word}`)
    const later = [...word].reverse().join('')
    const mend = trouble()
    try {
      expect((await ask(ann.agent, { question: 'walnuts' })).status).to.equal('answered')
      expect((await brief(ann.agent)).text).to.not.equal('')
      expect((await claim(ann.agent, { topic: 'readme', paths: ['README.md'] })).status).to.equal('claimed')
      expect((await done(ann.agent)).released).to.have.length(1)
      expect((await instructions(ann.owner)).text).to.equal('')
      await tell(ann, `Later comes the ${later}`)
      expect(ann.notices.at(-1)).to.include('Not yet sent to acme')
      await forget(ann.owner, { id })
      await failsWith('removal_undelivered', sendChanges(ann.owner))
    } finally {
      mend()
    }
    await sendChanges(ann.owner)
    expect([holds(word), holds(later)]).to.eql([false, true])
  }

  before(async () => {
    wire = await startWire()
    team = await world.team(undefined, { publicUrl: wire.url })
    wire.to = team.hub.url
    ann = await team.sharer('ann')
  })
  after(() => wire.stop())

  it('exits as soon as it has answered, though the node is silent', async () => {
    let isHeld = false
    world.proxy.fault = () => {
      isHeld = true
      return new Promise(() => {})
    }
    const calls = world.proxy.calls.length
    const place = {
      ...ann.place,
      env: { ...ann.place.env, KNOS_ASK_TIMEOUT: '3', KNOS_CHAIN_TIMEOUT: '3600' },
    }
    const { code, stderr } = await knos(place, 'remember', 'Nobody hears of the longan')
    expect([code, isHeld, /Not yet sent/.test(stderr)], stderr).to.eql([0, true, true])
    // A request that was left to time out would have been tried again.
    expect(world.proxy.calls.length - calls).to.equal(1)
    world.proxy.fault = undefined
    await sync(ann.owner)
  })

  it('makes a damaged cache and ledger again, and still takes back what they knew of', async () => {
    const { id } = await tell(ann, 'Mind the rambutan')
    damage(join(knosHome(ann.machine), 'team-cache.db'))
    damage(join(checkoutOf(ann.owner).folder, 'sent.db'))
    const reply = await ask(ann.agent, { question: 'walnuts' })
    expect([reply.status, reply.unanswered, holds('rambutan')]).to.eql(['answered', undefined, true])
    await forget(ann.owner, { id })
    await sendChanges(ann.owner)
    expect(holds('rambutan')).to.equal(false)
  })

  it('sends a removal and a new fact between the batches of a long sync', async () => {
    const { id } = await tell(ann, 'Mind the jackfruit')
    ann.repo.commit(
      'Add parts',
      Object.fromEntries(Array.from({ length: 210 }, (_, at) => [`parts/${at}.md`, `Part ${at}\n`])),
    )
    wire.meddle = async ({ request }, forward) => {
      if (!request.includes('parts/')) return forward()
      wire.meddle = undefined
      await forget(ann.owner, { id })
      await remember(ann.agent, { fact: 'Mind the mangosteen' })
      return forward()
    }
    await sendChanges(ann.owner)
    expect([holds('jackfruit'), holds('mangosteen'), holds('Part 209')]).to.eql([false, true, true])
  })

  it('takes a claim off the hub when its path is made private', async () => {
    await claim(ann.agent, { topic: 'soursop rollout', paths: ['test/send.test.js'] })
    expect(holds('soursop')).to.equal(true)
    await addPrivate(ann.owner, { path: 'test' })
    await sendChanges(ann.owner)
    expect([holds('soursop'), holds('send.test.js')]).to.eql([false, false])
    await done(ann.agent)
  })

  it('works on with a damaged list of teams', () =>
    workThrough('persimmon', () => {
      const path = join(knosHome(ann.machine), 'teams.db')
      const whole = readFileSync(path)
      damage(path)
      return () => writeFileSync(path, whole)
    }))

  it("works on with another's wallet", () =>
    workThrough('tamarillo', () => {
      ann.machine.env.KNOS_PRIVATE_KEY = `0x${'7'.repeat(64)}`
      return () => delete ann.machine.env.KNOS_PRIVATE_KEY
    }))

  it('works on with a locked wallet', async () => {
    const key = revealKey(ann.machine)
    const { id } = await tell(ann, 'Mind the feijoa')
    saveKey({ ...ann.machine, env: { ...ann.machine.env, KNOS_PASSPHRASE: 'open sesame' } }, key, {
      name: 'wallet',
      replace: true,
    })
    const asked = await knos(ann.place, 'ask', 'walnuts', '--json')
    expect(JSON.parse(asked.stdout).message).to.match(
      /^Nothing from acme is in this: The passphrase .* is missing/,
    )
    expect([asked.code, (await knos(ann.place, 'forget', id)).code]).to.eql([0, 1])
    saveKey(ann.machine, key, { name: 'wallet', replace: true })
  })

  it('moves a share with its folder, commits and facts, and erases its claims with it', async () => {
    await unshare(ann.owner, { reader: 'acme' })
    ann.repo.commit('Buffer the cherimoya', { 'lib/response.js': 'exports.send = 1\n' })
    await share(ann.owner, { folders: ['lib'], reader: 'acme' })
    await tell(ann, 'Bodies are sapodilla', { paths: ['lib/response.js'] })
    const found = (words: string[]) =>
      Promise.all(
        words.map(async (question) => (await ask(team.lead.context, { question })).status === 'answered'),
      )
    ann.repo.git('mv', 'lib', 'core')
    ann.repo.commit('Rename the folder')
    await sync(ann.owner)
    expect(await found(['cherimoya', 'sapodilla'])).to.eql([false, false])

    await share(ann.owner, { folders: ['core'], reader: 'acme', movedFrom: 'lib' })
    ann.repo.commit('Start again with breadfruit', { 'lib/new.md': 'A new lib holds pawpaw.\n' })
    await sync(ann.owner)
    expect(await found(['cherimoya', 'sapodilla', 'exports header'])).to.eql([true, true, true])
    expect([holds('breadfruit'), holds('pawpaw')]).to.eql([false, false])

    await claim(ann.agent, { topic: 'ackee rollout', paths: ['core/request.js'] })
    expect(holds('ackee')).to.equal(true)
    await unshare(ann.owner, { reader: 'acme' })
    expect(['ackee', 'cherimoya', 'sapodilla'].filter(holds)).to.eql([])
  })
})
