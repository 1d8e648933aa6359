import { rmSync } from 'node:fs'
import { expect } from 'chai'
import fc from 'fast-check'
import { labelhash, namehash, zeroHash } from 'viem'
import { checkoutOf } from '../../../src/access/admit'
import { deployContract } from '../../../src/actions/network/deploy-contract'
import { useNetwork } from '../../../src/actions/network/use-network'
import { audit } from '../../../src/actions/sharing/audit'
import { grants } from '../../../src/actions/sharing/grants'
import { share } from '../../../src/actions/sharing/share'
import { unshare } from '../../../src/actions/sharing/unshare'
import { verify } from '../../../src/actions/sharing/verify'
import { status } from '../../../src/actions/status'
import { BASENAMES } from '../../../src/chain/names'
import { findWallet } from '../../../src/chain/wallet/wallet'
import { repoNetwork } from '../../../src/sharing/repo-here'
import { installDouble, randomAddress } from '../../support/chain'
import { startKnos } from '../../support/cli'
import {
  type Fault,
  type FaultProxy,
  lagging,
  on,
  refusal,
  result,
  startFaultProxy,
} from '../../support/fault-proxy'
import { type HardhatNode, startHardhatNode } from '../../support/hardhat-node'
import { failsWith } from '../../support/rejection'
import { ledgerFiles, ledgerProject, SRC_FILES } from '../../support/sharing'

const SEND = 'eth_sendRawTransaction'
/** `npm run test:soak` runs 200. */
const CYCLES = Number(process.env.CYCLES ?? 15)

describe('sharing on a public chain', () => {
  const reader = randomAddress()
  let node: HardhatNode
  let proxy: FaultProxy
  let { machine, owner, agent, place } = {} as ReturnType<typeof ledgerProject>
  const shareSrc = (more = {}) => share(owner, { folders: ['src'], reader, ...more })
  const unshareSrc = (more = {}) => unshare(owner, { folders: ['src'], reader, ...more })
  const seen = (onBehalfOf: string = reader) => ledgerFiles(agent, { onBehalfOf })
  const onChain = async () => (await grants(owner, { rpcUrl: node.url })).grants.map(({ path }) => path)

  /** Holds the next call of a method until `release`, and says when it has arrived. */
  function hold(method: string, when: 'before' | 'after' = 'before') {
    const gate = { release: () => {}, arrived: Promise.resolve() }
    gate.arrived = new Promise((arrive) => {
      proxy.fault = on(
        method,
        async (call, forward) => {
          const answer = when === 'after' ? await forward(call) : undefined
          await new Promise<void>((release) => {
            gate.release = release
            arrive()
          })
          return answer ?? forward(call)
        },
        1,
      )
    })
    return gate
  }

  before(async () => {
    node = await startHardhatNode()
    proxy = await startFaultProxy(node.url)
  })
  beforeEach(async () => {
    Object.assign(proxy, { fault: undefined, calls: [] })
    const { key } = await node.fundedWallet()
    const env = {
      KNOS_NETWORK: 'base-sepolia',
      KNOS_RPC_URL: proxy.url,
      KNOS_PRIVATE_KEY: key,
      KNOS_CHAIN_TIMEOUT: '15',
    }
    ;({ machine, owner, agent, place } = ledgerProject(env))
  })
  afterEach(() => owner.close())
  after(() => {
    proxy.stop()
    node.stop()
  })

  it('deploys the contract with the first share on a testnet, but never unasked where it costs money', async () => {
    proxy.fault = (call, forward) =>
      call.method === 'eth_chainId'
        ? result('0x2105')
        : call.method === 'web3_clientVersion'
          ? result('reth')
          : forward(call)
    await failsWith('not_deployed', shareSrc({ network: 'base', rpcUrl: proxy.url }))
    proxy.fault = undefined
    const shared = await shareSrc()
    expect(shared.deployment).to.match(/^0x/)
    expect(shared.explorerUrl).to.equal(`https://sepolia.basescan.org/tx/${shared.transaction}`)
    expect(await deployContract(owner)).to.include({ contract: shared.contract, transaction: null })
  })

  it('keeps the network of its first share, and asks it once for each read', async () => {
    await shareSrc({ folders: ['src', 'docs'] })
    Object.assign(machine.env, { KNOS_NETWORK: 'local', KNOS_RPC_URL: '' })
    expect(repoNetwork(owner, {})).to.deep.equal({ name: 'base-sepolia', rpcUrls: [proxy.url] })
    proxy.calls = []
    expect(await seen()).to.have.length(3)
    expect(await seen()).to.have.length(3)
    expect(proxy.calls.filter(({ method }) => method === 'eth_call')).to.have.length(2)
    await failsWith('other_network', shareSrc({ network: 'local' }))

    const { folder } = checkoutOf(owner)
    owner.close()
    rmSync(folder, { recursive: true })
    machine.env.KNOS_NETWORK = ''
    expect(repoNetwork(owner, {})).to.deep.equal({ name: 'base-sepolia', rpcUrls: [proxy.url] })
  })

  it('says which shares a switch of network leaves behind, and serves none of them', async () => {
    await shareSrc()
    expect((await useNetwork(owner, { network: 'local' })).shareAgain).to.deep.equal([
      { path: 'src', reader, network: 'base-sepolia' },
    ])
    expect(await seen()).to.equal('not_shared')
    expect((await unshareSrc()).leftOnChain).to.have.length(1)
    await useNetwork(owner, { network: 'base-sepolia', rpcUrl: proxy.url })
    expect(await seen()).to.equal('not_shared')
  })

  it('starts again on a development node that was rolled back, once told to', async () => {
    const snapshot = await node.rpc('evm_snapshot')
    await shareSrc()
    await node.rpc('evm_revert', snapshot)
    expect((await failsWith('node_behind', seen())).hint).to.include('--reset')
    await useNetwork(owner, { reset: true })
    expect(await seen()).to.equal('not_shared')
    await shareSrc()
    expect(await seen()).to.deep.equal(SRC_FILES)
  })

  it("ends a grant on time by this machine's clock, though the chain's runs ahead", async () => {
    const snapshot = await node.rpc('evm_snapshot')
    await node.rpc('evm_mine', Math.floor(Date.now() / 1000) + 3600)
    await shareSrc({ duration: '20s' })
    expect(await seen()).to.deep.equal(SRC_FILES)
    machine.advance(21_000)
    expect(await seen()).to.equal('not_shared')
    await node.rpc('evm_revert', snapshot)
  })

  it('changes nothing when the RPC is down or the wallet is empty', async () => {
    machine.env.KNOS_PRIVATE_KEY = ''
    proxy.fault = () => 'hang up'
    await failsWith('rpc_unreachable', shareSrc())
    expect(findWallet(machine)).to.equal(undefined)
    proxy.fault = undefined
    expect((await failsWith('unfunded', shareSrc())).message).to.include(findWallet(machine).address)
    expect(await status(owner)).to.deep.include({ network: null, shares: [] })
  })

  it('serves nothing, and says why, when the chain cannot be asked', async () => {
    await shareSrc()
    proxy.fault = () => 'hang up'
    await failsWith('rpc_unreachable', seen())
    expect((await audit(owner)).entries[0]).to.deep.include({ outcome: 'failed', answers: [] })
  })

  it('shares with the address that a name has now, and unshares that one after the name moves', async () => {
    const [, { registry, registrar }] = BASENAMES
    const resolver = await installDouble(node, 'Resolver')
    await (await installDouble(node, 'Registry', registry)).send(
      'setResolver',
      namehash('bob.basetest.eth'),
      resolver.address,
    )
    await (await installDouble(node, 'Registrar', registrar)).send('register', labelhash('bob'), 2n ** 40n)
    await resolver.send('setAddr', namehash('bob.basetest.eth'), reader)
    expect(await shareSrc({ reader: 'Bob.basetest.eth' })).to.include({
      reader,
      readerName: 'bob.basetest.eth',
    })

    const newHolder = randomAddress()
    await resolver.send('setAddr', namehash('bob.basetest.eth'), newHolder)
    expect(await shareSrc({ reader: 'bob.basetest.eth', folders: ['docs'] })).to.include({ reader })
    expect(await seen(newHolder)).to.equal('not_shared')
    expect(await unshare(owner, { reader: 'bob.basetest.eth' })).to.include({ reader })
    expect(await onChain()).to.be.empty
    expect(await shareSrc({ reader: 'bob.basetest.eth' })).to.include({ reader: newHolder })
  })

  describe('when a send fails', () => {
    /** Mines the transaction against other code than the contract's. */
    const instead =
      (code: string): Fault =>
      async (call, forward) => {
        const { contract } = await grants(owner, { rpcUrl: node.url })
        const real = await node.rpc('eth_getCode', contract)
        await node.rpc('hardhat_setCode', contract, code)
        return forward(call).finally(async () => {
          await node.rpc('hardhat_setCode', contract, real)
          await node.rpc('evm_mine')
        })
      }
    const cancelled: Fault = async () => {
      const from = findWallet(machine).address
      await node.rpc('hardhat_impersonateAccount', from)
      await node.rpc('eth_sendTransaction', { from, to: from })
      return result(zeroHash)
    }
    const faults: Record<string, () => Fault> = {
      transaction_reverted: () => on(SEND, instead('0x5f5ffd'), 1),
      transaction_unconfirmed: () => on(SEND, instead('0x00'), 1),
      transaction_replaced: () => on(SEND, cancelled, 1),
      transaction_refused: () => on(SEND, () => refusal(-32000, 'txpool is full')),
      rpc_throttled: () => () => refusal(-32016, 'over rate limit'),
      rpc_unreachable: () => () => 'hang up',
      wrong_chain: () => on('eth_chainId', () => result('0x1')),
      node_behind: () => lagging(node.url, () => 1),
    }

    for (const [code, fault] of Object.entries(faults))
      it(`with ${code}, share opens nothing and unshare still stops reads`, async () => {
        await shareSrc()
        proxy.fault = fault()
        await failsWith(code, shareSrc({ folders: ['docs'] }))
        proxy.fault = undefined
        expect(await seen()).to.deep.equal(SRC_FILES)

        proxy.fault = fault()
        expect((await failsWith(code, unshareSrc())).message).to.include('Reads have stopped')
        expect(await seen()).to.equal('not_shared')
        proxy.fault = undefined
        expect(await onChain()).to.deep.equal(['src'])
        expect(await seen()).to.equal('not_shared')
        // The next transaction of any kind carries the revocation with it.
        await shareSrc({ folders: ['docs'] })
        expect(await onChain()).to.deep.equal(['docs'])
      })

    it('by never being mined, a share that lands after unshare began opens nothing', async () => {
      machine.env.KNOS_CHAIN_TIMEOUT = '1'
      proxy.fault = on(SEND, () => result(zeroHash))
      await failsWith('transaction_pending', shareSrc())
      await failsWith('transaction_pending', unshareSrc())
      proxy.fault = undefined
      machine.env.KNOS_CHAIN_TIMEOUT = '15'
      expect(await verify(owner, { folder: 'src', reader })).to.include({ live: true, here: 'revoking' })
      expect(await seen()).to.equal('not_shared')
      await unshareSrc()
      expect(await onChain()).to.be.empty
    })
  })

  describe('in a race', () => {
    it('denies a read that the chain had already allowed when unshare began', async () => {
      await shareSrc()
      const gate = hold('eth_call', 'after')
      const view = seen()
      await gate.arrived
      await unshareSrc()
      gate.release()
      expect(await view).to.equal('not_shared')
    })

    it('lets unshare win over a share that is still being sent', async () => {
      const gate = hold(SEND)
      const sharing = failsWith('unshared_meanwhile', shareSrc())
      await gate.arrived
      const unsharing = unshareSrc()
      await new Promise(setImmediate)
      gate.release()
      await sharing
      expect(await seen()).to.equal('not_shared')
      expect((await unsharing).transaction).to.match(/^0x/)
      expect(await onChain()).to.be.empty
    })

    for (const when of ['before', 'after'] as const)
      it(`settles, with the next command, a share killed ${when} the node took its transaction`, async () => {
        const gate = hold(SEND, when)
        const { child, ended } = startKnos(place, ['share', 'src', '--with', reader])
        await gate.arrived
        child.kill('SIGKILL')
        await ended
        expect((await status(owner)).shares[0]).to.include({ state: 'pending' })
        expect(await onChain()).to.deep.equal(['src'])
        expect((await status(owner)).shares[0]).to.include({ state: 'active' })
        expect(await seen()).to.deep.equal(SRC_FILES)
      })
  })

  it(`serves no stale read in ${CYCLES} cycles of share, read, unshare, read on a lagging node`, async function () {
    this.timeout(CYCLES * 10_000)
    const lags = fc.sample(fc.constantFrom(0, 0, 0, 0, 0, 1, 2, 3), { seed: 200, numRuns: 997 })
    machine.env.KNOS_CHAIN_TIMEOUT = ''
    let calls = 0
    proxy.fault = lagging(node.url, () => lags[calls++ % lags.length])
    const stale = []
    for (let cycle = 0; cycle < CYCLES; cycle++) {
      await shareSrc({ branch: 'main' })
      if (!Array.isArray(await seen())) stale.push(`${cycle}: denied after share`)
      await unshareSrc()
      if ((await seen()) !== 'not_shared') stale.push(`${cycle}: served after unshare`)
      // The record here would deny that read anyway, so the chain's own answer is checked too.
      if ((await verify(owner, { folder: 'src', reader })).live) stale.push(`${cycle}: live after unshare`)
    }
    expect(stale).to.deep.equal([])
  })
})
