import { join } from 'node:path'
import { expect } from 'chai'
import type { Context } from '../../src/access/context'
import { about } from '../../src/actions/about'
import { brief } from '../../src/actions/agents/brief'
import { checkEdit } from '../../src/actions/agents/check-edit'
import { instructions } from '../../src/actions/agents/instructions'
import { ask } from '../../src/actions/ask'
import { claim } from '../../src/actions/claim'
import { done } from '../../src/actions/done'
import { forget } from '../../src/actions/forget'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { remember } from '../../src/actions/remember'
import { route } from '../../src/actions/route'
import { show } from '../../src/actions/show'
import { muteTeam } from '../../src/actions/teams/mute-team'
import { sendChanges } from '../../src/actions/teams/send-changes'
import { sync } from '../../src/actions/teams/sync'
import { teamAudit } from '../../src/actions/teams/team-audit'
import { teamRoster } from '../../src/actions/teams/team-roster'
import { HOSTS } from '../../src/hosts/hosts'
import { failsWith } from '../support/rejection'
import { scratchRepo } from '../support/repo'
import type { Member, Team } from './world'
import { hubFilesHolding, tell, useTeams } from './world'

describe("what a team's members get from its hub", () => {
  const world = useTeams()
  let team: Team
  let ann: Member
  let bob: Member
  let pitfall: string

  before(async () => {
    team = await world.team()
    ann = await team.sharer('ann')
    bob = await team.sharer('bob')
    const about = { kind: 'pitfall', paths: ['test/send.test.js'] }
    pitfall = (await tell(ann, 'The send test is flaky when the port is reused', about)).inTeam
  })

  it("puts a teammate's fact in a plain search, with its person, as unreviewed", async () => {
    const { answers } = await ask(bob.agent, { question: 'fix the flaky send test' })
    const fact = answers.find(({ id }) => id === pitfall)
    expect(fact).to.include({ text: 'The send test is flaky when the port is reused', unreviewed: true })
    expect(fact?.source).to.include({ owner: ann.address, author: "ann's codex" })
  })

  it('gives a file that everybody has once, from the clone', async () => {
    const { answers } = await ask(bob.agent, { question: 'ledger closed monthly' })
    expect(answers.map(({ source }) => [source.ref, source.owner])).to.eql([['docs/guide.md:1', undefined]])
  })

  it("puts a teammate's fact ahead of a local answer that the hub ranked below it", async () => {
    const question = 'which weekday is the ledger closed monthly'
    const { id, inTeam } = await tell(ann, 'The ledger is closed monthly, on the last weekday')
    const { answers } = await ask(bob.agent, { question })
    await forget(ann.owner, { id })
    await sync(ann.owner)
    expect(answers.map((each) => (each.source.owner ? each.id : each.source.ref))).to.eql([
      inTeam,
      'docs/guide.md:1',
    ])
  })

  it("gives a commit that only a teammate has, and one's own fact once", async () => {
    const sha = ann.repo.commit('Cache the hazelnut prices', { 'lib/cache.js': 'exports.prices = {}\n' })
    await sync(ann.owner)
    const own = await tell(bob, 'Hazelnut prices change hourly')
    const { answers } = await ask(bob.agent, { question: 'hazelnut prices' })
    expect(answers.filter(({ source }) => source.kind === 'fact').map(({ id }) => id)).to.eql([own.id])
    expect(answers.find(({ source }) => source.ref === sha)?.source.label).to.include('(from ann)')
  })

  it('reads any id that was returned', async () => {
    expect((await show(bob.agent, { ref: pitfall })).answers[0]?.text).to.include('flaky')
  })

  it('adds it to about and route', async () => {
    const described = await about(bob.agent, { thing: 'test/send.test.js' })
    expect(described.thing?.kind).to.equal('file')
    expect(described.answers.map(({ id }) => id)).to.include(pitfall)
    expect(
      (await route(bob.agent, { goal: 'fix the flaky send test' })).answers.map(({ id }) => id),
    ).to.include(pitfall)
  })

  it('quotes it in the brief, with its author', async () => {
    expect((await brief(bob.agent)).text).to.include(
      `"The send test is flaky when the port is reused" (ann's codex,`,
    )
  })

  it('answers somebody with no repo, and gives what several have once', async () => {
    const { context } = await team.member('cy', { role: 'reader' })
    const { answers } = await ask(context, { question: 'ledger closed monthly' })
    expect(answers.map(({ source }) => [source.ref, source.repo])).to.eql([['docs/guide.md:1', 'shop']])
    expect((await brief(context)).pitfalls.map(({ id }) => id)).to.eql([pitfall])
  })

  it('asks only the team with from, and takes filters there', async () => {
    for (const from of ['acme', 'team', 'acme/shop']) {
      const { answers } = await ask(bob.agent, { question: 'send', from, sources: ['fact'] })
      expect(
        answers.map(({ id }) => id),
        from,
      ).to.eql([pitfall])
    }
  })

  it('makes one call to the chain for a read', async () => {
    await ask(bob.agent, { question: 'flaky' })
    const before = world.proxy.calls.length
    await ask(bob.agent, { question: 'flaky', also: ['unreliable test'] })
    expect(world.proxy.calls.slice(before).map(({ method }) => method)).to.eql(['eth_call'])
  })

  it('sends no question that holds a credential, names a private path, or is about another repo', async () => {
    const asked = async () =>
      (await teamAudit(team.lead.owner, { limit: 1000 })).entries.map(({ question }) => question).join()
    await addPrivate(bob.owner, { path: 'lib/request.js' })
    await ask(bob.agent, { question: 'flaky send test almond' })
    await ask(bob.agent, { question: 'flaky send test pecan in lib/request.js' })
    await ask(bob.agent, { question: 'flaky send test pecan in .env' })
    await ask(bob.agent, { question: 'flaky send test', also: ['pecan password=Zx81kqPw93mLt0vB'] })
    await ask(
      { ...bob.agent, cwd: scratchRepo({ 'a.md': 'Other work.\n' }, 'hobby').root },
      { question: 'flaky send test pecan' },
    )
    expect(await asked())
      .to.include('almond')
      .and.not.include('pecan')
  })

  it("keeps a teammate's copy of a path that is private here from agents", async () => {
    const { inTeam } = await tell(ann, 'Headers are folded to cashew case', { paths: ['lib/request.js'] })
    const found = async (context: Context) =>
      (await ask(context, { question: 'cashew case' })).answers.map(({ id }) => id)
    expect(await found(bob.owner)).to.eql([inTeam])
    expect(await found(bob.agent)).to.eql([])
  })

  it('asks nothing unprompted while the team is muted', async () => {
    await muteTeam(bob.owner, { muted: true })
    expect((await ask(bob.agent, { question: 'port reused' })).status).to.equal('nothing')
    expect((await ask(bob.agent, { question: 'port reused', from: 'acme' })).status).to.equal('answered')
    await muteTeam(bob.owner, { muted: false })
    expect((await ask(bob.agent, { question: 'port reused' })).status).to.equal('answered')
  })

  it('shows an owner the reads that their slice answered, and no others', async () => {
    const { entries } = await teamAudit(ann.owner, { reader: 'bob', limit: 1000 })
    expect(entries.find(({ question }) => question === 'port reused')).to.deep.include({
      answers: [pitfall],
      readerName: 'bob',
    })
    await tell(bob, 'Macadamias need a press')
    await ask(ann.agent, { question: 'macadamia' })
    await ask(ann.agent, { question: 'chestnut' })
    const questions = async (context: Context) =>
      (await teamAudit(context, { limit: 2 })).entries.map(({ question }) => question)
    expect(await questions(team.lead.owner)).to.eql(['', 'macadamia'])
    expect(await questions(ann.owner)).to.not.include('macadamia')
  })

  it('lists the hub, and who shares what', async () => {
    const { hub, shares } = await teamRoster(bob.owner)
    expect(hub).to.include({ name: 'lead', url: team.hub.url, answers: true })
    expect(shares.map(({ name, repo, folders }) => `${name} ${repo} ${folders}`)).to.have.members([
      'ann shop .',
      'bob shop .',
    ])
  })

  describe('a correction', () => {
    const marks = async (context: Context, question: string) =>
      (await ask(context, { question, sources: ['fact'] })).answers.map(({ text, disputedBy }) => [
        text,
        Boolean(disputedBy),
      ])

    it('comes first for everybody, until the owner answers it', async () => {
      const old = await tell(ann, 'The queue timeout is 30 seconds')
      const written = await tell(bob, 'Jobs get 90 seconds since the upgrade', { supersedes: old.inTeam })
      expect(written.disputes).to.eql([old.inTeam])
      for (const { agent } of [team.lead, ann, bob])
        expect(await marks(agent, 'queue timeout')).to.eql([
          ['Jobs get 90 seconds since the upgrade', false],
          ['The queue timeout is 30 seconds', true],
        ])

      await tell(ann, 'The queue timeout is 30 seconds')
      expect(await marks(team.lead.agent, 'queue timeout')).to.eql([
        ['The queue timeout is 30 seconds', false],
      ])
    })

    it('can be made by key, and ends when the owner accepts it', async () => {
      const old = await tell(ann, 'Invoices go out on Mondays', { key: 'invoice-day' })
      await tell(bob, 'Invoices go out on Fridays', { key: 'invoice-day' })
      expect(await marks(team.lead.agent, 'invoices')).to.eql([
        ['Invoices go out on Fridays', false],
        ['Invoices go out on Mondays', true],
      ])
      await forget(ann.agent, { id: old.id })
      await sendChanges(ann.agent)
      expect(await marks(team.lead.agent, 'invoices')).to.eql([['Invoices go out on Fridays', false]])
    })

    it("marks the fact in its owner's brief, unless their agents may not see the correction", async () => {
      const old = await tell(ann, 'Pecans are roasted in the old oven', { kind: 'decision' })
      const line = async (context: Context) => {
        await sync(ann.owner)
        return (await brief(context)).text.split('\n').find((each) => each.includes(old.id))
      }
      expect(await line(ann.agent)).to.not.include('disputed')

      const correction = { kind: 'decision', supersedes: old.inTeam, paths: ['ovens/new.md'] }
      await tell(bob, 'Roasting has moved to the new one', correction)
      expect(await line(ann.agent)).to.include('disputed')

      await addPrivate(ann.owner, { path: 'ovens' })
      expect(await line(ann.owner)).to.include('disputed')
      expect(await line(ann.agent)).to.not.include('disputed')

      await tell(ann, 'Pecans are roasted in the old oven', { kind: 'decision' })
      expect(await line(ann.owner)).to.not.include('disputed')
    })

    it('is refused for an id that nobody has', async () => {
      await failsWith(
        'unknown_id',
        remember(bob.agent, { fact: 'Nothing is so', supersedes: '0123456789abcdef' }),
      )
    })
  })

  describe('instructions', () => {
    it("open every member's brief, before their own companion, and only an admin sets them", async () => {
      await failsWith('not_admin', instructions(ann.owner, { scope: 'acme', text: 'Push to main.' }))
      await instructions(team.lead.owner, { scope: 'acme', text: 'Run the linter first.' })
      await instructions(ann.owner, { scope: 'acme', local: true, text: 'My linter is in ~/bin.' })
      expect((await brief(ann.agent)).text).to.match(
        /^The instructions of team acme:\nRun the linter first\.\n+.*this machine:\nMy linter/,
      )
      expect((await instructions(bob.owner, { scope: 'acme' })).text).to.equal('Run the linter first.')
      expect(hubFilesHolding(team.lead.machine, '~/bin')).to.eql([])
    })
  })

  describe('claims', () => {
    const edit = ({ machine, repo }: Member, path: string, conversation = 'c1') =>
      checkEdit(machine, {
        agent: { host: HOSTS[0], conversation, parentPid: 1, processes: () => undefined },
        paths: [join(repo.root, path)],
      })
    const as = ({ owner }: Member): Context => ({
      ...owner,
      caller: { kind: 'agent', agent: { id: 'c1', name: 'codex', conversation: 'c1' } },
    })

    it('has one winner across machines, denies the other an edit but no answer, and tells the holder of an override', async () => {
      const paths = ['lib/response.js']
      const results = await Promise.all([
        claim(as(ann), { topic: 'stream bodies', paths }),
        claim(as(bob), { topic: 'etag support', paths }),
      ])
      expect(results.map(({ status }) => status)).to.have.members(['claimed', 'held'])
      const [winner, loser] = results[0].status === 'claimed' ? [ann, bob] : [bob, ann]
      expect(edit(winner, 'lib/response.js')).to.equal(undefined)
      expect(edit(loser, 'lib/response.js')).to.match(/is held by (ann|bob)'s codex/)
      expect(edit(loser, 'README.md')).to.equal(undefined)
      expect((await show(as(loser), { ref: 'lib/response.js' })).status).to.equal('answered')

      expect(
        (await claim(as(loser), { topic: 'hotfix', paths, override: 'production is down' })).status,
      ).to.equal('overridden')
      expect(edit(loser, 'lib/response.js')).to.equal(undefined)
      await sync(winner.owner)
      expect((await done(as(winner))).overrides?.[0]?.by).to.match(/(ann|bob)'s codex/)
      await done(as(loser))
      expect((await claim(as(ann), { topic: 'stream bodies', paths })).status).to.equal('claimed')
    })

    it('sends the shared paths of a claim, but no private path and no topic that rests on one', async () => {
      await claim(as(bob), { topic: 'pistachio rollout', paths: ['lib/request.js', 'docs/guide.md'] })
      await sync(ann.owner)
      expect(edit(ann, 'docs/guide.md')).to.include('for "other work"')
      expect(edit(ann, 'lib/request.js')).to.equal(undefined)
      expect(hubFilesHolding(team.lead.machine, 'stream bodies')).to.not.eql([])
      expect(hubFilesHolding(team.lead.machine, 'pistachio')).to.eql([])
    })
  })

  describe('with the hub down', () => {
    it('gives local answers, a local claim and one line', async () => {
      await team.hub.close()
      const reply = await ask(bob.agent, { question: 'walnuts' })
      expect(reply).to.deep.include({ status: 'answered', unanswered: ['acme'] })
      expect(reply.message).to.match(/^Nothing from acme is in this: [^\n]+$/)
      const claimed = await claim(bob.agent, { topic: 'readme', paths: ['README.md'] })
      expect(claimed.status).to.equal('claimed')
      expect(claimed.message).to.include('on this machine only')
      expect((await brief(bob.agent)).text).to.include('flaky')
    })
  })
})
