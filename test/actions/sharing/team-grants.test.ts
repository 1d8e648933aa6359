import { expect } from 'chai'
import { keccak256, toHex } from 'viem'
import { ask, audit, grants, remember, share, status, unshare, verify } from '../../../src'
import { verifyAudit } from '../../../src/actions/sharing/verify-audit'
import { who } from '../../../src/actions/sharing/who'
import { ensureWallet } from '../../../src/chain/wallet/wallet'
import { updateTeam } from '../../../src/sharing/teams/team-records'
import { HOUR, SECOND } from '../../../src/text/time'
import { randomAddress } from '../../support/chain'
import { knos } from '../../support/cli'
import { lagging, startFaultProxy } from '../../support/fault-proxy'
import { startHardhatNode } from '../../support/hardhat-node'
import { failsWith } from '../../support/rejection'
import { ledgerFiles, ledgerProject, SRC_FILES } from '../../support/sharing'
import { scratchTeam } from '../../support/teams'

describe('a grant to a team', () => {
  let project: ReturnType<typeof ledgerProject>
  let acme: Awaited<ReturnType<typeof scratchTeam<'bob' | 'temp' | 'con'>>>
  let shared: Awaited<ReturnType<typeof share>>
  const readBy = (onBehalfOf: string) => ledgerFiles(project.agent, { onBehalfOf })

  beforeEach(async () => {
    project = ledgerProject()
    ensureWallet(project.machine)
    acme = await scratchTeam(project.machine, {
      bob: {},
      temp: { role: 'reader', duration: 3600 },
      con: { role: 'reader', only: keccak256(toHex('src/api')) },
    })
    shared = await share(project.owner, { folders: ['src'], reader: 'Acme' })
  })
  afterEach(() => project.owner.close())

  it('is read by each member, until they expire or are removed, or it is unshared', async () => {
    expect(shared).to.include({ reader: acme.team.address, readerName: 'acme' })
    for (const reader of ['bob', acme.members.temp.address, 'acme'])
      expect(await readBy(reader)).to.eql(SRC_FILES)
    expect(await readBy(randomAddress())).to.equal('not_shared')
    project.machine.advance(HOUR + 60 * SECOND)
    await acme.remove('bob')
    expect([await readBy('temp'), await readBy('bob'), await readBy('lead')]).to.eql([
      'not_shared',
      'not_shared',
      SRC_FILES,
    ])
    await unshare(project.owner, { folders: ['src'], reader: 'acme' })
    expect(await readBy('lead')).to.equal('not_shared')
  })

  it("adds to a member's own grants, which alone serve one who is limited to folders", async () => {
    expect(await readBy('con')).to.equal('not_shared')
    for (const { address } of [acme.members.bob, acme.members.con])
      await share(project.owner, { folders: ['docs'], reader: address })
    expect([await readBy('bob'), await readBy('con')]).to.eql([
      ['docs/guide.md', ...SRC_FILES],
      ['docs/guide.md'],
    ])
  })

  it('is not served to a member over the network, even one with a grant of their own', async () => {
    const { address } = acme.members.bob
    await share(project.owner, { folders: ['docs'], reader: address })
    const signedIn = { ...project.owner, caller: { kind: 'teammate' as const, address, owner: shared.owner } }
    expect(await ledgerFiles(signedIn, {})).to.eql(['docs/guide.md'])
  })

  it("shows agents' facts, as a grant to a person does only when asked to", async () => {
    await remember(project.agent, { fact: 'Pecans are flaky', paths: ['src'] })
    const reader = randomAddress()
    const pecans = async (onBehalfOf: string) =>
      (await ask(project.owner, { question: 'pecans', onBehalfOf })).status
    await share(project.owner, { folders: ['src'], reader })
    expect([await pecans('bob'), await pecans(reader)]).to.eql(['answered', 'nothing'])
    await share(project.owner, { folders: ['src'], reader, facts: 'all' })
    const { changes } = await share(project.owner, { folders: ['src'], reader: 'acme', facts: 'approved' })
    expect(changes).to.eql([{ path: 'src', term: 'facts', from: 'all', to: 'approved' }])
    expect([await pecans('bob'), await pecans(reader)]).to.eql(['nothing', 'answered'])
  })

  it('never seems to keep back the unapproved facts that --sessions shows', async () => {
    const terms = { folders: ['src'], reader: 'acme' }
    await share(project.owner, { ...terms, facts: 'approved' })
    const { changes } = await share(project.owner, { ...terms, sessions: true })
    expect(changes).to.deep.include({ path: 'src', term: 'facts', from: 'approved', to: 'all' })
    await failsWith('bad_option', share(project.owner, { ...terms, facts: 'approved' }))
    await share(project.owner, { ...terms, facts: 'approved', sessions: false })
  })

  it('is named to the owner who corrects a fact that they never approved', async () => {
    const fact = { paths: ['src'], key: 'pecans' }
    await remember(project.agent, { ...fact, fact: 'Pecans are flaky' })
    const { message } = await remember(project.owner, { ...fact, fact: 'Pecans are sound' })
    expect((await ask(project.owner, { question: 'pecans', onBehalfOf: 'bob' })).status).to.equal('answered')
    expect(message).to.include('but acme').and.not.include('kept from teammates')
  })

  it('shows in who, grants and the audit trail, which names the member', async () => {
    await readBy('bob')
    const [team] = (await who(project.owner, { path: 'src/billing.md' })).teammates
    expect([team.readerName, team.sees, team.members.map(({ name }) => name)]).to.eql([
      'acme',
      true,
      ['lead', 'bob', 'temp', 'con'],
    ])
    expect((await grants(project.owner)).grants[0]).to.include({ readerName: 'acme', live: true })
    for (const reader of ['bob', 'acme'])
      expect((await audit(project.owner, { reader })).entries[0]).to.deep.include({
        readerName: 'bob',
        outcome: 'allowed',
        teams: [acme.team.address],
      })
    expect(await verifyAudit(project.owner)).to.include({ intact: true })
  })

  it('is verified by two checks, of which a removed member fails the second', async () => {
    const check = () => verify(project.owner, { folder: 'src', reader: 'bob' })
    const { live, hasRole, member } = await check()
    expect([live, hasRole.account, member.contract]).to.eql([true, acme.team.address, acme.team.address])
    expect(member.hasRole).to.eql({
      role: keccak256(toHex('READER_ROLE')),
      account: acme.members.bob.address,
    })
    await acme.remove('bob')
    const { code, stdout } = await knos(project.place, 'verify', 'src', '--with', 'bob')
    expect([code, stdout.match(/hasRole\(/g).length]).to.eql([1, 2])
    expect(stdout).to.include('not a member')
    expect((await verify(project.owner, { folder: 'src', reader: 'acme' })).member).to.include({
      name: 'lead',
      role: 'admin',
    })
  })

  it('has status name a member who was not there at the last look, once', async () => {
    const news = async () => (await status(project.owner)).teams[0].newMembers.map(({ name }) => name)
    expect(await news()).to.eql([])
    project.machine.advance(2 * HOUR)
    expect(await news()).to.eql([])
    await acme.change({ kind: 'role', address: acme.members.temp.address, role: 'reader', expiresAt: null })
    expect([await news(), await news()]).to.eql([['temp'], []])
  })

  it("keeps the team's name from meaning a person, and refuses a team on another network", async () => {
    await failsWith(
      'bad_name',
      share(project.owner, { folders: ['src'], reader: randomAddress(), name: 'acme' }),
    )
    await failsWith('bad_name', share(project.owner, { folders: ['src'], reader: 'acme', name: 'friends' }))
    updateTeam(project.machine, acme.team, () => ({
      name: 'far',
      network: { name: 'base', rpcUrls: ['http://127.0.0.1:9'] },
    }))
    await failsWith('other_network', share(project.owner, { folders: ['src'], reader: 'far' }))
  })
})

describe('a grant to a team, through a node that lags', () => {
  it("ends for a removed member at once on the admin's machine, and within 30 seconds on another", async () => {
    const node = await startHardhatNode()
    const proxy = await startFaultProxy(node.url)
    const on = (key: string) =>
      ledgerProject({
        KNOS_NETWORK: 'base-sepolia',
        KNOS_RPC_URL: proxy.url,
        KNOS_PRIVATE_KEY: key,
        KNOS_CHAIN_TIMEOUT: '12',
      })
    try {
      const lead = on((await node.fundedWallet()).key)
      const acme = await scratchTeam(lead.machine, { ada: {}, bob: { role: 'reader' } })
      const [ada, bob] = [on(acme.members.ada.key), on(acme.members.bob.key)]
      for (const { machine } of [ada, bob]) acme.recordOn(machine)
      await failsWith('not_a_writer', share(bob.owner, { folders: ['src'], reader: 'acme' }))
      const readOn = ({ agent }) => ledgerFiles(agent, { onBehalfOf: 'bob' })
      for (const each of [lead, ada]) {
        const { contractUrl } = await share(each.owner, { folders: ['src'], reader: 'acme' })
        const { member } = await verify(each.owner, { folder: 'src', reader: 'bob' })
        expect([contractUrl, member.contractUrl].map((url) => new URL(url).host)).to.eql(
          Array(2).fill('sepolia.basescan.org'),
        )
        proxy.calls.length = 0
        expect(await readOn(each)).to.eql(SRC_FILES)
        expect(proxy.calls.filter(({ method }) => method === 'eth_call')).to.have.length(1)
      }

      await acme.remove('bob')
      proxy.fault = lagging(node.url, () => 1)
      await failsWith('node_behind', readOn(lead))
      expect(await readOn(ada)).to.eql(SRC_FILES)
      // The node's own clock runs ahead of this machine's by a second for each block that it mines at once.
      ada.machine.advance(
        Number((await node.rpc('eth_getBlockByNumber', 'latest', false)).timestamp) * SECOND -
          ada.machine.now() +
          30 * SECOND,
      )
      await failsWith('node_behind', readOn(ada))
      proxy.fault = undefined
      expect([await readOn(lead), await readOn(ada)]).to.eql(['not_shared', 'not_shared'])
    } finally {
      await proxy.stop()
      node.stop()
    }
  }).timeout(120_000)
})
