import { expect } from 'chai'
import { parseTransaction, zeroHash } from 'viem'
import { address as contract } from '../../src/chain/artifacts/knos-access'
import { senderOf } from '../../src/chain/attempt'
import { type Chain, withChain } from '../../src/chain/chain'
import { deploy } from '../../src/chain/deploy'
import { chooseNetwork, rpcUrlsOf } from '../../src/chain/network-choice'
import { openAttempts } from '../../src/chain/outbox'
import { readGrants } from '../../src/chain/read-grants'
import { settleIfIdle, withWalletTurn } from '../../src/chain/wallet-turn'
import { type GrantChange, writeGrants } from '../../src/chain/write-grants'
import { MINUTE } from '../../src/text/time'
import { randomAddress, randomId } from '../support/chain'
import { type FaultProxy, lagging, on, refusal, result, startFaultProxy } from '../support/fault-proxy'
import { type HardhatNode, startHardhatNode } from '../support/hardhat-node'
import { failsWith } from '../support/rejection'
import { type ScratchMachine, scratchMachine } from '../support/scratch'

const SEND = 'eth_sendRawTransaction'
const NO_BACKEND = 'no backend is currently healthy to serve traffic'

describe('a public chain that misbehaves', () => {
  let node: HardhatNode
  let proxy: FaultProxy
  let machine: ScratchMachine
  let account: Awaited<ReturnType<HardhatNode['fundedWallet']>>['account']
  let grant: GrantChange

  const through = <Result>(work: (chain: Chain) => Promise<Result>, rpcUrls = [proxy.url]) =>
    withChain(machine, { name: 'base-sepolia', rpcUrls }, work)
  const write = (change = grant) =>
    through((chain) => withWalletTurn(chain, account, () => writeGrants(chain, account, [change])))
  const read = async (rpcUrls?: string[]) =>
    (await through((chain) => readGrants(chain, account.address, [grant.reader]), rpcUrls)).grants
  const onChain = async () => (await read([node.url])).length
  const sent = () =>
    proxy.calls.filter(({ method }) => method === SEND).map(({ params }) => params[0] as `0x${string}`)
  const impatient = () => Object.assign(machine.env, { KNOS_CHAIN_TIMEOUT: '1' })

  before(async () => {
    node = await startHardhatNode()
    proxy = await startFaultProxy(node.url)
    machine = scratchMachine()
    const deployer = await node.fundedWallet()
    await through((chain) => deploy(chain, deployer.account))
  })
  beforeEach(async () => {
    Object.assign(proxy, { fault: undefined, calls: [] })
    machine = scratchMachine({ KNOS_CHAIN_TIMEOUT: '15' })
    account = (await node.fundedWallet()).account
    grant = { kind: 'share', reader: randomAddress(), folderId: randomId(), expiresAt: null }
  })
  after(() => {
    proxy.stop()
    node.stop()
  })

  describe('with a transaction', () => {
    it('reports one that reverts', async () => {
      const code = await node.rpc('eth_getCode', contract)
      proxy.fault = on(SEND, async (call, forward) => {
        await node.rpc('hardhat_setCode', contract, '0x5f5ffd')
        return forward(call).finally(() => node.rpc('hardhat_setCode', contract, code))
      })
      const error = await failsWith('transaction_reverted', write())
      expect(error.hint).to.include('https://sepolia.basescan.org/tx/0x')
      expect(await onChain()).to.equal(0)
    })

    const replacedBy = (change: object) =>
      on(
        SEND,
        async ({ params }, forward) => {
          const { r, s, v, yParity, ...ours } = parseTransaction(params[0] as `0x02${string}`)
          const raw = await account.signTransaction({
            ...ours,
            maxFeePerGas: ours.maxFeePerGas * 2n,
            ...change,
          })
          await forward({ method: SEND, params: [raw] })
          return result(zeroHash)
        },
        1,
      )

    it('reports one that was cancelled, and sends the next', async () => {
      proxy.fault = replacedBy({ to: account.address, data: '0x' })
      await failsWith('transaction_replaced', write())
      expect(await onChain()).to.equal(0)
      await write()
      expect(await onChain()).to.equal(1)
    })

    it('accepts one that another wallet sped up', async () => {
      proxy.fault = replacedBy({})
      expect(await write()).to.include({ transaction: null })
      expect(await onChain()).to.equal(1)
    })

    it('broadcasts a dropped one again', async () => {
      proxy.fault = on(SEND, () => result(zeroHash), 1)
      await write()
      expect(sent()).to.have.length(2)
      expect(await onChain()).to.equal(1)
    })

    it('finds one whose broadcast got through though the reply was lost', async () => {
      proxy.fault = on(SEND, (call, forward) => forward(call).then(() => 'hang up'))
      await write()
      expect(await node.rpc('eth_getTransactionCount', account.address)).to.equal('0x1')
    })

    it('raises the fee of a slow one, under the same nonce', async () => {
      proxy.fault = on(SEND, (call, forward) =>
        call.params[0] === sent()[0] ? result(zeroHash) : forward(call),
      )
      await write()
      const [first, last] = [sent()[0], sent().at(-1)].map(parseTransaction)
      expect(last.nonce).to.equal(first.nonce)
      expect(last.maxPriorityFeePerGas * 10n >= first.maxPriorityFeePerGas * 11n).to.equal(true)
    })

    it('gives up on one that is never mined, and a later command settles it with no key', async () => {
      impatient()
      proxy.fault = on(SEND, () => result(zeroHash))
      await failsWith('transaction_pending', write())
      expect(await through((chain) => settleIfIdle(chain, account.address))).not.to.be.empty
      proxy.fault = undefined
      expect(await through((chain) => settleIfIdle(chain, account.address))).to.deep.equal([])
      expect(await onChain()).to.equal(1)
    })

    it('sends a revocation only after the share that is still pending', async () => {
      impatient()
      proxy.fault = on(SEND, () => result(zeroHash))
      await failsWith('transaction_pending', write())
      proxy.fault = undefined
      machine.env.KNOS_CHAIN_TIMEOUT = '15'
      await write({ ...grant, kind: 'unshare' })
      expect(await node.rpc('eth_getTransactionCount', account.address)).to.equal('0x2')
      expect(await onChain()).to.equal(0)
    })

    it('does not trust a receipt that has no block', async () => {
      impatient()
      const early = { status: '0x1', blockHash: zeroHash, blockNumber: '0x1', logs: [] }
      proxy.fault = (call, forward) =>
        call.method === SEND
          ? result(zeroHash)
          : call.method === 'eth_getTransactionReceipt'
            ? result(early)
            : forward(call)
      await failsWith('transaction_pending', write())
    })

    it('does not trust a successful receipt that lacks the event', async () => {
      const other = await write({ ...grant, reader: randomAddress() })
      const receipt = await node.rpc('eth_getTransactionReceipt', other.transaction)
      proxy.fault = (call, forward) =>
        call.method === SEND
          ? result(zeroHash)
          : call.method === 'eth_getTransactionReceipt'
            ? result(receipt)
            : forward(call)
      await failsWith('transaction_unconfirmed', write())
    })

    it('leaves nothing to settle when the node refuses it', async () => {
      proxy.fault = on(SEND, () => refusal(-32000, 'txpool is full'))
      await failsWith('transaction_refused', write())
      expect(await through(async (chain) => openAttempts(chain.outbox, senderOf(chain, account.address)))).to
        .be.empty
    })

    it('gives commands that send at once a nonce each', async () => {
      await Promise.all([1, 2, 3, 4].map(() => write({ ...grant, folderId: randomId() })))
      expect(sent().map((raw) => parseTransaction(raw).nonce)).to.deep.equal([0, 1, 2, 3])
      expect(await onChain()).to.equal(4)
    })

    for (const balance of ['0x0', '0x1'])
      it(`tells a wallet with ${Number(balance)} wei its address and the faucet, and sends nothing`, async () => {
        await node.rpc('hardhat_setBalance', account.address, balance)
        await node.rpc('evm_mine')
        const { message, hint } = await failsWith('unfunded', write())
        expect(message).to.include(account.address)
        expect(hint).to.include('faucet')
        expect(sent()).to.be.empty
      })
  })

  describe('with a node', () => {
    it('asks for grants in one eth_call', async () => {
      await read()
      expect(proxy.calls.map(({ method }) => method)).to.deep.equal(['eth_chainId', 'eth_call'])
    })

    for (const status of [200, 429]) {
      it(`waits out throttling under HTTP ${status}`, async () => {
        let count = 0
        proxy.fault = (call, forward) =>
          count++ % 3 === 0 ? refusal(-32016, 'over rate limit', status) : forward(call)
        await write()
        expect(await read()).to.have.length(1)
      })

      it(`says so when throttling under HTTP ${status} does not end`, async () => {
        proxy.fault = () => refusal(-32016, 'over rate limit', status)
        expect((await failsWith('rpc_throttled', read())).message).to.include('over rate limit')
      })
    }

    for (const [what, outage] of [
      ['-32011 under HTTP 503', refusal(-32011, NO_BACKEND, 503)],
      ['-32011 under HTTP 200', refusal(-32011, NO_BACKEND)],
      ['another code under HTTP 503', refusal(-32701, 'no available nodes found', 503)],
      ['a bare HTTP 502', { status: 502 }],
    ] as const)
      it(`waits out an outage that shows as ${what}`, async () => {
        await write()
        machine.env.KNOS_CHAIN_TIMEOUT = '120'
        proxy.fault = on('eth_call', () => outage, 4)
        expect(await read()).to.have.length(1)
      })

    it("gives the node's words for an outage that does not end, or a key that it does not take", async () => {
      impatient()
      proxy.fault = () => refusal(-32011, NO_BACKEND, 503)
      expect((await failsWith('rpc_unreachable', read())).message).to.include(`HTTP 503: ${NO_BACKEND}`)
      proxy.fault = () => refusal(-32002, 'unknown key hunter2\x1b[2J or swordfish', 401)
      const { message } = await failsWith('rpc_unreachable', read([`${proxy.url}/v2/hunter2?key=swordfish`]))
      expect(message).to.include('(HTTP 401: unknown key … or …)')
    })

    it('holds the second URL to the same chain and freshness while the first is out of service', async () => {
      await write()
      await write({ ...grant, kind: 'unshare' })
      impatient()
      const second = await startFaultProxy(node.url)
      const both = [proxy.url, second.url]
      proxy.fault = () => refusal(-32011, NO_BACKEND, 503)
      try {
        expect(await read(both)).to.be.empty
        second.fault = lagging(node.url, () => 1)
        await failsWith('node_behind', read(both))
        second.fault = on('eth_chainId', () => result('0x2105'))
        await failsWith('rpc_unreachable', read(both))
        second.fault = on('web3_clientVersion', () => result('reth/v1'))
        machine.advance(MINUTE)
        await failsWith('node_behind', read(both))
      } finally {
        second.stop()
      }
    })

    it('has a second public URL for Base Sepolia, and neither for a person who gave their own', () => {
      const own = 'http://127.0.0.1:9'
      const theirs = { name: 'base-sepolia', rpcUrls: [own] }
      expect(rpcUrlsOf(chooseNetwork({ env: {} }))).to.deep.equal([
        'https://sepolia.base.org',
        'https://base-sepolia-rpc.publicnode.com',
      ])
      for (const given of [
        { rpcUrl: own },
        { env: { KNOS_RPC_URL: own } },
        { kept: theirs },
        { fallback: theirs },
      ])
        expect(rpcUrlsOf(chooseNetwork({ env: {}, ...given }))).to.deep.equal([own])
    })

    it('never reads below the last receipt', async () => {
      await write()
      await write({ ...grant, kind: 'unshare' })
      proxy.fault = lagging(node.url, () => 1)
      await failsWith('node_behind', read())
      expect(await read([proxy.url, node.url])).to.be.empty
    })

    it('refuses a public head that is over 30 seconds old', async () => {
      proxy.fault = on('web3_clientVersion', () => result('reth/v1'))
      machine.advance(MINUTE)
      expect((await failsWith('node_behind', read())).message).to.match(/\d+ seconds old/)
    })

    it('refuses the wrong chain before it signs anything', async () => {
      proxy.fault = on('eth_chainId', () => result('0x2105'))
      expect((await failsWith('wrong_chain', write())).message).to.include('serves chain 8453')
      expect(sent()).to.be.empty
    })

    it('refuses an answer from another chain than the one the node named', async () => {
      proxy.fault = on('eth_chainId', () => result('0x2105'))
      const base = { name: 'base', rpcUrls: [proxy.url] }
      await failsWith(
        'wrong_chain',
        withChain(machine, base, (chain) => readGrants(chain, account.address, [])),
      )
    })

    it('falls back to the next URL, and never shows the key in one', async () => {
      await write()
      proxy.fault = () => ({ status: 503 })
      expect(await read([proxy.url, node.url])).to.have.length(1)
      const error = await failsWith('rpc_unreachable', read([`${proxy.url}/v2/hunter2`]))
      expect(error.message).to.include('HTTP 503')
      expect(`${error.stack} ${error.hint} ${error.cause}`).not.to.include('hunter2')
    })
  })
})
