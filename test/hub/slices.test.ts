import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { ask } from '../../src/actions/ask'
import { approveFacts } from '../../src/actions/facts/approve-facts'
import { forget } from '../../src/actions/forget'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { purge } from '../../src/actions/purge'
import { remember } from '../../src/actions/remember'
import { share } from '../../src/actions/sharing/share'
import { unshare } from '../../src/actions/sharing/unshare'
import { removeFromTeam } from '../../src/actions/teams/remove-from-team'
import { sendChanges } from '../../src/actions/teams/send-changes'
import { sync } from '../../src/actions/teams/sync'
import { teamPrivate } from '../../src/actions/teams/team-private'
import { hubFolder } from '../../src/hub/hub'
import { knosHome } from '../../src/machine'
import { cachedOf } from '../../src/sharing/teams/team-cache'
import { listTeams, updateTeam } from '../../src/sharing/teams/team-records'
import { failsWith } from '../support/rejection'
import type { Member, Team } from './world'
import { hubFilesHolding, SHOP, tell, useTeams } from './world'

describe('what a hub holds', () => {
  const world = useTeams()
  const holds = ({ lead }: Team, text: string) => hubFilesHolding(lead.machine, text).length > 0
  const finds = async ({ context }: Pick<Member, 'context'>, question: string) =>
    (await ask(context, { question, from: 'acme' })).status === 'answered'

  describe('of a shared folder', () => {
    let team: Team
    let ann: Member
    const inLib = { paths: ['lib/response.js'] }

    before(async () => {
      team = await world.team({
        ...SHOP,
        'lib/.env': 'FLAVOUR=quince\n',
        'lib/keys/notes.md': 'The damson rotates yearly.\n',
      })
      ann = await team.sharer('ann', ['lib'])
    })

    it('is that folder alone, with no private file and no name from outside it', async () => {
      expect(['exports.send', 'lib/request.js'].filter((text) => holds(team, text))).to.have.length(2)
      expect(
        ['quince', '.env', 'ledger', 'guide.md', 'send.test'].filter((text) => holds(team, text)),
      ).to.eql([])
    })

    it('has no personal fact, none with no path, and asks no network for those', async () => {
      const before = world.proxy.calls.length
      await tell(ann, 'I like medlars', { personal: true })
      await tell(ann, 'We all like medlars')
      expect(world.proxy.calls.length).to.equal(before)
      await tell(ann, 'Responses like sloes', inLib)
      expect([holds(team, 'sloes'), holds(team, 'medlars')]).to.eql([true, false])
    })

    const ways: Record<string, (id: string) => Promise<unknown>> = {
      forgotten: (id) => forget(ann.owner, { id }),
      purged: (id) => purge(ann.owner, { id }),
      superseded: (id) => remember(ann.owner, { fact: 'That no longer holds', supersedes: id, ...inLib }),
      revoked: (id) => approveFacts(ann.owner, { ids: [id], revoke: true }),
    }
    for (const [way, withdraw] of Object.entries(ways))
      it(`loses every byte of a fact that is ${way}`, async () => {
        const word = `kumquat${way.slice(0, 4)}z`
        const { id } = await tell(ann, `Mind the ${word}`, inLib)
        expect([holds(team, word), await finds(team.lead, word)]).to.eql([true, true])
        await withdraw(id)
        await sendChanges(ann.owner)
        expect([holds(team, word), await finds(team.lead, word)]).to.eql([false, false])
      })

    it("keeps back an agent's rewrite of a fact whose approval was revoked", async () => {
      const { id } = await tell(ann, 'Bodies are loquats', inLib)
      await approveFacts(ann.owner, { ids: [id], revoke: true })
      const rewritten = await tell(ann, 'Bodies are ripe loquats', { supersedes: id, ...inLib })
      expect(holds(team, 'loquats')).to.equal(false)
      await approveFacts(ann.owner, { ids: [rewritten.id] })
      await sendChanges(ann.owner)
      expect(holds(team, 'loquats')).to.equal(true)
    })

    it('loses a file that its owner makes private', async () => {
      await addPrivate(ann.owner, { path: 'lib/request.js' })
      await sendChanges(ann.owner)
      expect([holds(team, 'exports.header'), holds(team, 'request.js')]).to.eql([false, false])
    })

    it("loses what the team's rules hide, from a member who is away too, and shows readers no rule", async () => {
      await tell(ann, 'Rotate the bullace key', { paths: ['lib/keys/notes.md'] })
      expect([holds(team, 'damson'), holds(team, 'bullace')]).to.eql([true, true])
      await teamPrivate(team.lead.owner, { rule: 'lib/keys/' })
      expect([holds(team, 'damson'), holds(team, 'bullace'), await finds(team.lead, 'damson')]).to.eql([
        false,
        false,
        false,
      ])

      await tell(ann, 'See lib/keys/notes.md for the greengage', inLib)
      await sync(ann.owner)
      expect([holds(team, 'damson'), holds(team, 'greengage')]).to.eql([false, false])
      expect((await ask(ann.agent, { question: 'damson' })).status).to.equal('answered')
      const onBehalf = (question: string) => ask(ann.agent, { question, onBehalfOf: team.lead.address })
      expect([(await onBehalf('sloes')).status, (await onBehalf('damson')).status]).to.eql([
        'answered',
        'nothing',
      ])

      const reader = await team.member('cy', { role: 'reader' })
      await failsWith('not_a_writer', teamPrivate(reader.owner))
      expect(JSON.stringify(listTeams(reader.machine))).to.not.include('lib/keys')
      expect(JSON.stringify(listTeams(ann.machine))).to.include('lib/keys')

      await teamPrivate(team.lead.owner, { rule: 'lib/keys/', remove: true })
      await sync(ann.owner)
      expect(await finds(team.lead, 'damson')).to.equal(true)
    })

    it('shows a limited reader their folder alone', async () => {
      await share(ann.owner, { folders: ['.'], reader: 'acme' })
      await tell(ann, 'The guide is about tamarinds', { paths: ['docs/guide.md'] })
      const dee = await team.member('dee', { role: 'reader', only: ['docs'] })
      const seen = async (who: Pick<Member, 'context'>) =>
        Promise.all(['tamarinds', 'ledger', 'sloes', 'medlars', 'walnuts'].map((word) => finds(who, word)))
      expect(await seen(team.lead)).to.eql([true, true, true, true, true])
      expect(await seen(dee)).to.eql([true, true, false, false, false])
      const [record] = listTeams(dee.machine)
      updateTeam(dee.machine, record, ({ only }) => ({ only: only && { ...only, folders: ['.'] } }))
      expect((await ask(dee.context, { question: 'walnuts' })).status).to.equal('unreachable')
    })

    it('erases what only one folder showed when that is unshared, and the rest with the last', async () => {
      await unshare(ann.owner, { folders: ['.'], reader: 'acme' })
      expect(['tamarinds', 'guide.md', 'medlars', 'sloes'].filter((text) => holds(team, text))).to.eql([
        'sloes',
      ])
      await unshare(ann.owner, { reader: 'acme' })
      expect(
        readdirSync(join(hubFolder(team.lead.machine, listTeams(team.lead.machine)[0]), 'slices')),
      ).to.eql([])
    })
  })

  describe('of somebody who is removed', () => {
    it('stays frozen, takes their removals, and goes when it is dropped', async () => {
      const team = await world.team()
      const ann = await team.sharer('ann')
      const first = await tell(ann, 'Apricots ship in June')
      await tell(ann, 'Nectarines are sold by weight', { kind: 'constraint' })
      await removeFromTeam(team.lead.owner, { who: 'ann' })
      expect((await ask(ann.context, { question: 'apricots', from: 'acme' })).status).to.equal('not_shared')
      expect(cachedOf(ann.machine, listTeams(ann.machine)[0]).given).to.equal(undefined)

      await tell(ann, 'Persimmons are next')
      await forget(ann.owner, { id: first.id })
      await sendChanges(ann.owner)
      expect(
        await Promise.all(['apricots', 'nectarines', 'persimmons'].map((word) => finds(team.lead, word))),
      ).to.eql([false, true, false])
      expect((await sync(ann.owner)).slices.map(({ frozen }) => frozen)).to.eql([true])

      await removeFromTeam(team.lead.owner, { who: 'ann', drop: true })
      expect(holds(team, 'Nectarines')).to.equal(false)
    })
  })

  describe('when it is out of reach', () => {
    it('keeps additions for later, fails a removal with the way out, and is refilled after losing its disk', async () => {
      const team = await world.team()
      const ann = await team.sharer('ann')
      await teamPrivate(team.lead.owner, { rule: 'docs/' })
      const { id } = await tell(ann, 'Figs need no box')
      await team.hub.close()

      await tell(ann, 'Dates need a box')
      expect(ann.notices.at(-1)).to.include('Not yet sent to acme')
      await forget(ann.owner, { id })
      expect((await failsWith('removal_undelivered', sendChanges(ann.owner))).hint).to.include(
        'knos unshare --with acme',
      )
      await tell(ann, 'Olives need a jar')
      expect((await sync(ann.owner)).failures.map(({ code }) => code)).to.include('removal_undelivered')

      rmSync(join(knosHome(team.lead.machine), 'hub'), { recursive: true })
      updateTeam(team.lead.machine, listTeams(team.lead.machine)[0], () => ({ documents: [] }))
      await world.startHub(team.lead.context)
      expect((await ask(team.lead.context, { question: 'walnuts' })).message).to.include(
        "lacks the team's private rules",
      )
      expect((await sync(ann.owner)).failures).to.eql([])
      expect(
        await Promise.all(['figs', 'dates', 'walnuts', 'ledger'].map((word) => finds(team.lead, word))),
      ).to.eql([false, true, true, false])
    })
  })

  describe('when another machine takes over', () => {
    it('is erased, and members follow to the new hub', async () => {
      const team = await world.team()
      const ann = await team.sharer('ann')
      await tell(ann, 'Guavas keep for a week')
      const box = await team.member('box', { role: 'hub' })
      await world.startHub(box.context)
      await tell(ann, 'Papayas ripen fast')
      expect([await finds(team.lead, 'guavas'), await finds(team.lead, 'papayas')]).to.eql([true, true])
      expect([holds(team, 'Guavas keep'), hubFilesHolding(box.machine, 'Guavas keep').length > 0]).to.eql([
        false,
        true,
      ])
    })
  })
})
