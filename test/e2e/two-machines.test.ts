import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { checkoutOf } from '../../src/access/admit'
import { unlockWallet } from '../../src/chain/wallet/wallet'
import { connectHttp } from '../../src/mcp-client/connect'
import { signIn } from '../../src/remote/authenticators/siwe/sign-in'
import { knos, knosJson, startKnos } from '../support/cli'
import { type HardhatNode, startHardhatNode } from '../support/hardhat-node'
import { startLoopbackServer } from '../support/loopback-server'
import { startAgent } from '../support/mcp'
import { ledgerProject, SRC_FILES, scratchTeammate, startServe } from '../support/sharing'

describe('two people, each with a home and a wallet, and a node between them', () => {
  let node: HardhatNode
  let alice: ReturnType<typeof ledgerProject>
  let bob: ReturnType<typeof scratchTeammate>
  let serving: Awaited<ReturnType<typeof startServe>>
  let agent: Awaited<ReturnType<typeof startAgent>>
  /** One sign-in, kept throughout, to show that a token outlives no grant. */
  let sameToken: Awaited<ReturnType<typeof connectHttp>>

  const says = async ({ place }: typeof alice | typeof bob, ...args: string[]) => {
    const { code, stdout, stderr } = await knos(place, ...args)
    expect(code, stderr).to.equal(0)
    return stdout
  }
  const search = () => agent.call('search', { query: 'ledger', limit: 20, on_behalf_of: bob.address })
  async function expectNothingShared() {
    expect((await search()).text).to.equal('Nothing shared with you.')
    expect((await sameToken.call('search', { query: 'ledger' })).text).to.equal('Nothing shared with you.')
    expect((await knos(bob.place, 'verify', 'src', '--with', bob.address)).code).to.equal(1)
  }

  before(async () => {
    node = await startHardhatNode()
    const env = { KNOS_NETWORK: 'base-sepolia', KNOS_RPC_URL: node.url }
    alice = ledgerProject(env)
    bob = scratchTeammate(env)
    agent = await startAgent(bob.place)
  })
  after(async () => {
    await Promise.all([agent?.close(), serving?.stop()])
    node.stop()
  })

  it('the owner imports a funded key, shares a folder and serves it', async () => {
    const { key, address } = await node.fundedWallet()
    const imported = await startKnos(alice.place, ['wallet', 'import'], `${key}\r\n`).ended
    expect(imported.stdout)
      .to.include(address)
      .and.include('Only file permissions')
      .and.not.include(key.slice(2))
    expect(await says(alice, 'wallet')).to.include('10 ETH on base-sepolia')
    expect(await says(alice, 'share', 'src', '--dry-run'))
      .to.include('src/billing.md')
      .and.include('Nothing was sent.')

    serving = await startServe(alice.place)
    const shared = await says(
      alice,
      'share',
      'src',
      '--with',
      bob.address,
      '--for',
      '7d',
      '--rpc-url',
      node.url,
    )
    expect(shared)
      .to.include('https://sepolia.basescan.org/tx/0x')
      .and.include('knos network verify')
      .and.include(serving.join)
  })

  it('the teammate, who has no funds and no repo, joins and checks the grant for themselves', async () => {
    expect(await says(bob, ...serving.join.split(' ').slice(1))).to.match(
      /src in shop +confirmed on base-sepolia/,
    )
    const [theirs] = (await knosJson(bob.place, 'grants')).grants
    expect(theirs).to.include({ owner: serving.owner, reader: bob.address, path: 'src', live: true })
    const hasRole = `hasRole(${theirs.role}, ${bob.address})`
    expect(await says(bob, 'verify', 'src'))
      .to.include(hasRole)
      .and.include(`${theirs.contract}#readContract`)
    expect(await says(alice, 'grants')).to.include(hasRole)
    const data = `0x91d14854${theirs.role.slice(2)}${bob.address.slice(2).padStart(64, '0')}`
    expect(Number(await node.rpc('eth_call', { to: theirs.contract, data }))).to.equal(1)
  })

  it("the teammate's agent gets the shared folder and nothing else", async () => {
    expect((await search()).data.answers.flatMap(({ paths }) => paths).sort()).to.deep.equal(SRC_FILES)
    for (const ref of ['README.md', 'src-old/billing.md', 'src/.env'])
      expect((await agent.call('read', { ref, from: serving.owner })).data.status).to.equal('nothing')
    const token = await signIn(unlockWallet(bob.machine), { ...serving, now: Date.now() })
    sameToken = await connectHttp(`${serving.url}/mcp`, token)
    expect((await sameToken.call('search', { query: 'ledger' })).structured.status).to.equal('answered')
    expect(await says(alice, 'who', 'src/billing.md')).to.match(new RegExp(`${bob.address} +yes`))
  })

  it('gets nothing once the grant expires on the chain', async () => {
    await node.rpc('evm_increaseTime', 8 * 86_400)
    await node.rpc('evm_mine')
    await expectNothingShared()
  })

  it('gets it again after a new share, and nothing after unshare', async () => {
    const shared = await knosJson(alice.place, 'share', 'src', '--with', bob.address)
    expect(shared).to.include.keys(
      'network',
      'chainId',
      'contract',
      'owner',
      'reader',
      'transaction',
      'blockNumber',
      'explorerUrl',
    )
    expect((await search()).data.status).to.equal('answered')
    expect(await says(alice, 'unshare', 'src', '--with', bob.address)).to.include('Unshared src')
    await expectNothingShared()
  })

  it("the owner's audit trail shows all of it, and shows an edit", async () => {
    expect(await says(alice, 'audit'))
      .to.match(/denied.*\n {2}search: ledger/)
      .and.match(/allowed.*\n {2}read: README.md/)
    const receipt = join(bob.place.cwd, 'reply.json')
    writeFileSync(receipt, JSON.stringify((await search()).data))
    expect(await says(alice, 'audit', 'verify', '--receipt', receipt))
      .to.include('genuine')
      .and.include('intact')
    checkoutOf(alice.owner).access.run("UPDATE audit SET question = 'x' WHERE entry = 2")
    const { code, stdout } = await knos(alice.place, 'audit', 'verify')
    expect([code, stdout.split('\n')[0]]).to.deep.equal([1, 'Entry 2 was edited.'])
  })

  it('the owner verifies the source, exports the key, and stops; the teammate leaves', async () => {
    const sourcify = await startLoopbackServer(() => ({
      status: 409,
      body: { customCode: 'already_verified' },
    }))
    expect(
      await says(alice, 'network', 'verify', '--api-url', sourcify.url).finally(sourcify.stop),
    ).to.include('already verified')
    expect(await says(alice, 'network')).to.include('base-sepolia (chain 84532)')
    const file = join(bob.place.cwd, 'key')
    const printed = await says(alice, 'wallet', 'export', file, '--private-key')
    expect(printed).not.to.include(readFileSync(file, 'utf8').slice(2, 20))

    expect((await serving.stop()).code).to.equal(0)
    expect((await search()).data.status).to.equal('unreachable')
    expect(await says(bob, 'leave')).to.include(serving.owner)
  })
})
