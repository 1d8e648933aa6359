import { expect } from 'chai'
import { parseEther, parseTransaction, toHex } from 'viem'
import { generatePrivateKey } from 'viem/accounts'
import { readContract } from 'viem/actions'
import { createContext } from '../../src/access/context'
import { share } from '../../src/actions/sharing/share'
import { createTeam } from '../../src/actions/teams/create-team'
import { inviteToTeam } from '../../src/actions/teams/invite-to-team'
import { joinTeam } from '../../src/actions/teams/join-team'
import { leaveTeam } from '../../src/actions/teams/leave-team'
import { removeFromTeam } from '../../src/actions/teams/remove-from-team'
import { setTeamRole } from '../../src/actions/teams/set-team-role'
import { teamHistory } from '../../src/actions/teams/team-history'
import { teamRoster } from '../../src/actions/teams/team-roster'
import { abi } from '../../src/chain/artifacts/knos-team'
import { withChain } from '../../src/chain/chain'
import { FEE_ORACLE } from '../../src/chain/payer'
import { readRoster } from '../../src/chain/teams/read-roster'
import { findWallet, revealKey } from '../../src/chain/wallet/wallet'
import { keepDefaultNetwork } from '../../src/sharing/kept-network'
import { savePeer } from '../../src/sharing/machine-database'
import { limitHash } from '../../src/sharing/teams/folder-limit'
import { listTeams } from '../../src/sharing/teams/team-records'
import { DAY, isoDay } from '../../src/text/time'
import { randomAddress } from '../support/chain'
import { lagging, on, result } from '../support/fault-proxy'
import { failsWith } from '../support/rejection'
import { ledgerProject } from '../support/sharing'
import { codeFor, personWith, rosterOf, type Someone, useNode } from './people'

describe('a team on a node', () => {
  const world = useNode()
  /** Expects a refusal for which nothing was sent. */
  async function refused(code: string, work: () => Promise<unknown>) {
    const before = world.sends().length
    expect(before).to.be.above(0)
    const error = await failsWith(code, work)
    expect(world.sends()).to.have.length(before)
    return error
  }
  function inRepo(env: Record<string, string> = {}) {
    const { owner, machine } = ledgerProject({ ...world.env(), ...env })
    return { context: owner, machine }
  }
  const mayHaveShared = ({ machine }: Pick<Someone, 'machine'>, account: string) => {
    const [{ address, network }] = listTeams(machine)
    const call = { abi, address, functionName: 'mayHaveShared', args: [account as `0x${string}`] } as const
    return withChain(machine, network, ({ client }) => readContract(client, call))
  }

  it('says why a code is no good, and sends nothing and makes no wallet for it', async () => {
    const lead = await world.lead()
    const bob = await world.member(lead, 'bob', { role: 'admin' })
    await world.node.fund(bob.joined.member)
    const [withdrawn, lapsed, open] = [
      await codeFor(lead, 'cy'),
      await codeFor(bob, 'di'),
      await codeFor(lead, 'ed'),
    ]
    await removeFromTeam(lead.context, { who: 'cy' })
    await setTeamRole(lead.context, { who: 'bob', role: 'writer' })

    const { context, machine } = world.person()
    const used = await refused('code_used', () => joinTeam(context, { code: bob.code }))
    expect(used.message).to.include(bob.joined.member)
    await refused('code_withdrawn', () => joinTeam(context, { code: withdrawn.code }))
    await refused('code_lapsed', () => joinTeam(context, { code: lapsed.code }))
    const other = await refused('wrong_chain', () => joinTeam(personWith({}).context, { code: open.code }))
    expect(other.message).to.include('base-sepolia, not local')
    await refused('already_member', () => joinTeam(bob.context, { code: open.code }))
    expect([findWallet(machine), listTeams(machine)]).to.deep.equal([undefined, []])
  })

  it('restores the team for the wallet that used a code or made it, until that wallet is removed', async () => {
    const lead = await world.lead()
    const bob = await world.member(lead, 'bob')
    const laptop = world.person({ KNOS_PRIVATE_KEY: revealKey(bob.machine) })
    const spare = world.person({ KNOS_PRIVATE_KEY: lead.key })
    const sent = world.sends().length
    expect(await joinTeam(laptop.context, { code: bob.code })).to.include({
      team: 'acme',
      role: 'writer',
      transaction: null,
    })
    expect(await createTeam(spare.context, { name: 'acme' })).to.include({
      address: lead.team.address,
      transaction: null,
    })
    expect(world.sends()).to.have.length(sent)
    for (const each of [laptop, spare])
      expect(await rosterOf(each)).to.deep.equal(['bob writer', 'lead admin'])

    await removeFromTeam(spare.context, { who: 'bob' })
    await refused('membership_ended', () => joinTeam(laptop.context, { code: bob.code }))
    expect((await teamRoster(laptop.context)).role).to.equal(null)
  })

  it('gives back the ETH of an unused invite, to the wallet that made it', async () => {
    const lead = await world.lead()
    const ann = await world.member(lead, 'ann', { role: 'admin' })
    const { funding, invites } = await inviteToTeam(lead.context, { names: ['bob', 'cy'] })
    const before = await world.balance(lead.address)
    const { refunded } = await removeFromTeam(lead.context, { who: 'bob' })
    expect(Number(refunded) / Number(funding)).to.be.within(0.95, 1)
    expect((await world.balance(lead.address)) > before + parseEther(funding) / 2n).to.equal(true)

    expect(await removeFromTeam(ann.context, { who: 'cy' })).to.include({ refunded: '0' })
    const late = await removeFromTeam(lead.context, { who: invites[1].key })
    expect([late.transaction, Number(late.refunded) > 0]).to.deep.equal([null, true])
  })

  it('removes the holder of an invite who gets in just ahead of its withdrawal', async () => {
    const lead = await world.lead()
    const { code } = await codeFor(lead, 'bob')
    world.proxy.fault = on(
      'eth_sendRawTransaction',
      async (call, forward) => {
        await joinTeam(world.person().context, { code })
        return forward(call)
      },
      1,
    )
    expect((await removeFromTeam(lead.context, { who: 'bob' })).member?.name).to.equal('bob')
    expect(await rosterOf(lead)).to.deep.equal(['lead admin'])
  })

  it('names the address to top up when an invite cannot pay its fee', async () => {
    const { code, key } = await codeFor(await world.lead(), 'bob')
    await world.node.rpc('hardhat_setBalance', key, '0x10')
    await world.node.rpc('evm_mine')
    const { context } = world.person()
    expect((await refused('unfunded', () => joinTeam(context, { code }))).hint).to.include(key)
    await world.node.fund(key)
    expect((await joinTeam(context, { code })).role).to.equal('writer')
  })

  it("keeps an invite's ETH through a fee bump, and takes a join's bump out of what it passes on, leaving the L1 fee", async () => {
    const lead = await world.lead()
    const dataFee = 10n ** 14n
    /** Returns each different offer of `work`, whose first one the node never sees. */
    async function offersOf(work: () => Promise<unknown>) {
      const raws = new Set<`0x${string}`>()
      world.proxy.fault = (call, forward) => {
        const [first] = call.params as unknown as [`0x${string}` & { to?: string }]
        if (call.method === 'eth_call' && first.to === FEE_ORACLE) return result(toHex(dataFee, { size: 32 }))
        return call.method === 'eth_sendRawTransaction' && raws.add(first).size === 1
          ? result('0x')
          : forward(call)
      }
      await work()
      return [...raws].map(
        (raw) => parseTransaction(raw) as { value: bigint; gas: bigint; maxFeePerGas: bigint },
      )
    }
    const hurried = { KNOS_CHAIN_TIMEOUT: '9' }
    const admin = world.person({ ...hurried, KNOS_PRIVATE_KEY: lead.key })
    await createTeam(admin.context, { name: 'acme' })
    const [invited, invitedAgain] = await offersOf(() => codeFor(admin, 'bob'))
    expect(invitedAgain.value).to.equal(invited.value)

    const { code } = await codeFor(admin, 'bob')
    const [first, raised] = await offersOf(() => joinTeam(world.person(hurried).context, { code }))
    expect(raised.maxFeePerGas > first.maxFeePerGas).to.equal(true)
    for (const { value, gas, maxFeePerGas } of [first, raised])
      expect(value + gas * maxFeePerGas + 2n * dataFee).to.equal(invited.value)
  })

  it("shows a removal at once on the admin's machine, through a node that lags", async () => {
    const lead = await world.lead()
    await world.member(lead, 'bob')
    await removeFromTeam(lead.context, { who: 'bob' })
    let calls = 0
    world.proxy.fault = lagging(world.node.url, () => (calls++ < 8 ? 1 : 0))
    expect(await rosterOf(lead)).to.deep.equal(['lead admin'])
  })

  it('changes roles, terms and the hub, and always keeps an admin', async () => {
    const lead = await world.lead()
    const bob = await world.member(lead, 'bob', { role: 'reader', duration: '14d' })
    const set = (who: string, role: string, duration?: string) =>
      setTeamRole(lead.context, { who, role, duration })
    expect(Date.parse(bob.joined.expiresAt ?? '') - Date.now()).to.be.closeTo(14 * DAY, DAY)
    expect((await set('BOB', 'writer')).expiresAt).to.equal(bob.joined.expiresAt)
    expect((await set('bob', 'writer')).transaction).to.equal(null)
    expect((await set('bob', 'writer', 'never')).expiresAt).to.equal(null)
    await set(bob.joined.member, 'hub')
    expect((await teamRoster(lead.context)).hub?.name).to.equal('bob')

    await refused('not_admin', () => codeFor(bob, 'cy'))
    await refused('not_member', () => set('nobody', 'writer'))
    await refused('bad_role', () => set('bob', 'owner'))
    await refused('bad_terms', () => set('bob', 'admin', '1d'))
    await refused('last_admin', () => set('lead', 'writer'))
    await refused('last_admin', () => removeFromTeam(lead.context, { who: 'lead' }))
    await refused('last_admin', () => leaveTeam(lead.context))

    await world.member(lead, 'box', { role: 'hub' })
    expect(await rosterOf(lead)).to.deep.equal(['bob writer', 'box hub', 'lead admin'])
    expect((await removeFromTeam(lead.context, { who: 'box' })).wasHub).to.equal(true)
  })

  it('refuses names and terms that do not fit, and gives the same code only for the same invite', async () => {
    const lead = await world.lead()
    await world.member(lead, 'bob')
    const { code } = await codeFor(lead, 'cy')
    expect(await codeFor(lead, 'Cy')).to.include({ code, repeated: true })
    await refused('already_invited', () => codeFor(lead, 'cy', { role: 'admin' }))
    await refused('bad_terms', () => codeFor(lead, 'di', { role: 'admin', duration: '1d' }))
    await refused('bad_terms', () => codeFor(lead, 'lead', { replace: true }))
    await refused('not_member', () => codeFor(lead, 'di', { replace: true }))
    for (const names of [['bob'], ['acme'], ['di', 'Di']])
      await refused('name_taken', () => inviteToTeam(lead.context, { names }))
    for (const name of ['me', 'di.eth', '0xdi', '', code])
      await refused('bad_name', () => codeFor(lead, name))
  })

  it("replaces a member's key on the same terms, and drops what the old one shared", async () => {
    const lead = await world.lead()
    const old = await world.member(lead, 'bob', { duration: '14d' })
    expect(await mayHaveShared(lead, old.joined.member)).to.equal(true)
    const { code, replaces } = await codeFor(lead, 'bob', { replace: true })
    expect([replaces, await mayHaveShared(lead, old.joined.member)]).to.deep.equal([old.joined.member, false])
    expect((await codeFor(lead, 'bob', { replace: true })).code).to.equal(code)
    const { role, expiresAt, member } = await joinTeam(world.person().context, { code })
    expect([role, Date.parse(expiresAt ?? '') - Date.now() < 15 * DAY]).to.deep.equal(['writer', true])
    await teamRoster(lead.context)
    expect(listTeams(lead.machine)[0].members.filter(({ name }) => name === 'bob')).to.deep.equal([
      { name: 'bob', address: member },
    ])
  })

  it('limits a reader to folders by a hash that their own machine can open, and keeps a new key as narrow', async () => {
    const lead = inRepo({ KNOS_PRIVATE_KEY: (await world.node.fundedWallet()).key })
    await createTeam(lead.context, { name: 'acme' })
    await refused('not_a_folder', () => codeFor(lead, 'cy', { only: ['sorce'] }))
    await refused('bad_terms', () => codeFor(lead, 'cy', { only: ['src'], role: 'writer' }))
    const cy = await world.member(lead, 'cy', { only: ['./src/', 'docs'] })
    expect([cy.joined.role, cy.joined.only?.folders]).to.deep.equal(['reader', ['docs', 'src']])
    const [team] = listTeams(cy.machine)
    const { members } = await withChain(cy.machine, team.network, (chain) => readRoster(chain, team))
    expect(members.find(({ name }) => name === 'cy')?.only).to.equal(
      team.only && limitHash(team.only, team.only.salt),
    )
    await refused('bad_terms', () => codeFor(lead, 'cy', { replace: true }))
  })

  it('lets a member leave, offers the command that unshares, and lets an admin drop them afterwards', async () => {
    const lead = await world.lead()
    const bob = inRepo()
    const { member } = await joinTeam(bob.context, { code: (await codeFor(lead, 'bob')).code })
    await share(bob.context, { folders: ['src'], reader: lead.team.address })
    expect((await leaveTeam(bob.context, { team: 'acme' })).unshare).to.include(
      `unshare --all --with ${lead.team.address}`,
    )
    expect([listTeams(bob.machine), await rosterOf(lead)]).to.deep.equal([[], ['lead admin']])
    expect((await removeFromTeam(lead.context, { who: 'bob' })).transaction).to.equal(null)
    expect(await mayHaveShared(lead, member)).to.equal(true)
    await removeFromTeam(lead.context, { who: 'bob', drop: true })
    expect(await mayHaveShared(lead, member)).to.equal(false)
  })

  it('shares with a team through the RPC that was given to join', async () => {
    const { code } = await codeFor(await world.lead(), 'bob')
    // Were the join's RPC forgotten, this default would send the share to a closed port.
    const bob = inRepo({ KNOS_NETWORK: '', KNOS_RPC_URL: '' })
    keepDefaultNetwork(bob.machine, { name: 'base-sepolia', rpcUrls: ['http://127.0.0.1:1'] })
    await joinTeam(bob.context, { code, rpcUrl: world.proxy.url })
    expect((await share(bob.context, { folders: ['src'], reader: 'acme' })).network).to.equal('base-sepolia')
  })

  it('refuses to make a team under the name of a person, and joins one under a free name', async () => {
    const [one, two] = [await world.lead(), await world.lead()]
    const bob = inRepo({ KNOS_PRIVATE_KEY: (await world.node.fundedWallet()).key })
    await share(bob.context, { folders: ['src'], reader: randomAddress(), name: 'Acme' })
    savePeer(bob.machine, {
      owner: randomAddress(),
      name: 'ann',
      url: 'http://127.0.0.1:1',
      folders: [],
      networks: [],
    })
    const codes = [(await codeFor(one, 'bob')).code, (await codeFor(two, 'bob')).code]
    await refused('name_taken', () => joinTeam(bob.context, { code: codes[0], name: 'ann' }))
    for (const code of codes) await joinTeam(bob.context, { code })
    expect(listTeams(bob.machine).map(({ name }) => name)).to.deep.equal(['acme-2', 'acme-3'])
    await joinTeam(bob.context, { code: codes[1], name: 'client' })
    expect((await teamRoster(bob.context, { team: 'client' })).address).to.equal(two.team.address)
    await failsWith('usage', teamRoster(bob.context))

    for (const name of ['acme', 'ANN', 'client', 'lead'])
      await refused('name_taken', () => createTeam(bob.context, { name }))
    for (const name of ['team', 'acme.eth', randomAddress()])
      await refused('bad_name', () => createTeam(bob.context, { name }))
  })

  it('shows its history to an auditor with no wallet, and without names', async () => {
    const lead = await world.lead()
    await world.member(lead, 'bob')
    await removeFromTeam(lead.context, { who: 'bob' })
    const auditor = world.person()
    const { spells } = await teamHistory(auditor.context, { address: lead.team.address })
    expect(spells.map(({ name, role, until }) => [name, role, until !== null])).to.deep.equal([
      [null, 'admin', false],
      [null, 'hub', false],
      [null, 'writer', true],
    ])
    expect(findWallet(auditor.machine)).to.equal(undefined)
    await failsWith('no_such_team', teamHistory(auditor.context, { address: lead.address }))
  })
})

describe('a team on the embedded chain', () => {
  it('lapses a code after seven days, expires and renews a member, and says who was in it on a date', async () => {
    const lead = personWith({})
    const { machine } = lead
    const bob = createContext({
      machine: { ...machine, env: { ...machine.env, KNOS_PRIVATE_KEY: generatePrivateKey() } },
      cwd: lead.place.cwd,
    })
    await createTeam(lead.context, { name: 'acme', as: 'lead' })
    const { invites } = await inviteToTeam(lead.context, { names: ['bob', 'cy'], duration: '3d' })
    await failsWith('no_such_team', joinTeam(personWith({}).context, { code: invites[0].code }))
    machine.advance(2 * DAY)
    await joinTeam(bob, { code: invites[0].code })
    machine.advance(6 * DAY)
    await failsWith('code_lapsed', joinTeam(bob, { code: invites[1].code }))
    const { expired, invites: unused } = await teamRoster(lead.context)
    expect([expired[0].name, unused[0].lapsed]).to.deep.equal(['bob', true])

    await failsWith('not_member', setTeamRole(lead.context, { who: 'bob', role: 'reader' }))
    await setTeamRole(lead.context, { who: 'bob', role: 'reader', duration: '1d' })
    const bobAgo = async (days: number) => {
      const { spells } = await teamHistory(lead.context, { at: isoDay(machine.now() - days * DAY) })
      return spells.filter(({ name }) => name === 'bob').map(({ role }) => role)
    }
    expect(await Promise.all([7, 6, 3, 2, 0].map(bobAgo))).to.deep.equal([
      [],
      ['writer'],
      ['writer'],
      [],
      ['reader'],
    ])
    expect(Number((await removeFromTeam(lead.context, { who: 'cy' })).refunded)).to.be.above(0)
  })
})
