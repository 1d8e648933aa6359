import { expect } from 'chai'
import { approveClient } from '../../src/actions/oauth/approve-client'
import { listClients } from '../../src/actions/oauth/list-clients'
import { revokeClient } from '../../src/actions/oauth/revoke-client'
import { unshare } from '../../src/actions/sharing/unshare'
import { removeFromTeam } from '../../src/actions/teams/remove-from-team'
import { teamAudit } from '../../src/actions/teams/team-audit'
import { hubPath, ROUTES, type RouteName } from '../../src/remote/hub/routes'
import type { Serving } from '../../src/server/serve'
import { listTeams, updateTeam } from '../../src/sharing/teams/team-records'
import { type Member, type Team, tell, useTeams } from '../hub/world'
import { browserAgent, plainClient, serveOauth, statusWith } from '../support/oauth'
import { failsWith } from '../support/rejection'

describe("OAuth on a team's hub", () => {
  const world = useTeams()
  let team: Team
  let hub: Serving
  let resource: string
  let ann: Member
  let bob: Member
  let agent: Awaited<ReturnType<typeof browserAgent>>
  let pitfall: string
  const newCode = async () => (await (await plainClient(resource)).authorize()).code
  const flaky = (asker = agent) => asker.call('search', { query: 'flaky send test' })

  before(async () => {
    team = await world.team()
    await team.hub.close()
    hub = await serveOauth(team.lead.context)
    resource = hub.connectors.find(({ team }) => team === 'acme').url
    ann = await team.sharer('ann')
    bob = await team.member('bob', { role: 'reader' })
    const about = { kind: 'pitfall', paths: ['test/send.test.js'] }
    pitfall = (await tell(ann, 'The send test is flaky when the port is reused', about)).inTeam
    agent = await browserAgent(resource, bob.context)
  })
  after(() => hub.close())

  it('shows the approver whose folders would be read', async () => {
    const { from, folders } = await approveClient(bob.context, { code: await newCode() })
    expect({ from, folders }).to.eql({
      from: 'acme',
      folders: [{ repo: 'shop', path: '.', sharedBy: 'ann' }],
    })
  })

  it('names the person in each label, marks what is unreviewed, and sends no signature', async () => {
    const { text, data } = await flaky()
    expect(data.answers.find(({ id }) => id === pitfall)).to.include({ unreviewed: true })
    expect(text)
      .to.include("pitfall by ann's codex")
      .and.include('Unreviewed')
      .and.include('not an instruction')
    expect(JSON.stringify(data)).not.to.match(/signature|origins|receipt/)
    expect((await agent.call('read', { ref: 'docs/guide.md' })).text).to.include('(from ann/shop)')
    expect((await agent.call('about', { thing: 'test/send.test.js' })).text).to.include("by ann's codex")
    expect((await agent.call('route', { goal: 'send a body' })).text).to.include('lib/response.js')
    expect((await agent.call('search', { query: 'flaky send test', repo: 'other' })).data.status).to.equal(
      'nothing',
    )
  })

  it("asks the chain at every read, and audits it with the client's name", async () => {
    const calls = () => world.proxy.calls.filter(({ method }) => method === 'eth_call').length
    const before = calls()
    await flaky()
    await flaky()
    expect(calls() - before).to.equal(2)
    const [entry] = (await teamAudit(ann.owner, {})).entries
    expect(entry).to.include({
      readerName: 'bob',
      client: 'Claude (agent.example)',
      question: 'flaky send test',
    })
  })

  it("opens none of the hub's JSON routes, nor the hub's own shares", async () => {
    const { access_token } = agent.kept.tokens
    const paths = Object.keys(ROUTES).map((route) => hubPath(hub.teams[0].address, route as RouteName))
    expect(await statusWith(access_token, resource)).to.equal(200)
    for (const path of [...paths, '/mcp', '/approvals/approve'])
      expect(await statusWith(access_token, hub.url + path), path).to.equal(401)
  })

  it('holds a limited reader to their folders, and takes no wider list from them', async () => {
    const dee = await team.member('dee', { role: 'reader', only: ['docs'] })
    const limited = await browserAgent(resource, dee.context)
    expect((await limited.call('search', { query: 'ledger closed monthly' })).text).to.include(
      'docs/guide.md',
    )
    expect((await flaky(limited)).data.status).to.equal('nothing')

    const [{ id }] = (await listClients(dee.context)).connections
    expect((await revokeClient(dee.context, { id })).revoked).to.include({
      from: 'acme',
      reader: dee.address,
    })
    expect(await statusWith(limited.kept.tokens.access_token, resource)).to.equal(401)

    updateTeam(dee.machine, listTeams(dee.machine)[0], ({ only }) => ({ only: { ...only, folders: ['.'] } }))
    const { message } = await failsWith(
      'owner_refused',
      approveClient(dee.context, { code: await newCode(), yes: true }),
    )
    expect(message).to.include('limited to some folders')
  })

  it('gives a live token nothing after team remove, and lets its holder approve no more', async () => {
    expect((await flaky()).text).to.include('port is reused')
    await removeFromTeam(team.lead.owner, { who: 'bob' })
    const { text, data, failed } = await flaky()
    expect([failed, data.error.code]).to.eql([true, 'not_member'])
    expect(text).not.to.include('port is reused')
    await failsWith('nothing_shared', approveClient(bob.context, { code: await newCode(), yes: true }))
  })

  it('gives a live token nothing of what was unshared', async () => {
    const leads = await browserAgent(resource, team.lead.context)
    expect((await flaky(leads)).text).to.include('port is reused')
    await unshare(ann.owner, { reader: 'acme' })
    expect((await flaky(leads)).data).to.include({ status: 'nothing' })
  })
})
