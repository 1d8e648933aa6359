import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { expect } from 'chai'
import { encodeFunctionData } from 'viem'
import { getBalance, getBlockNumber, getTransaction, getTransactionReceipt, readContract } from 'viem/actions'
import { abi, address as contract } from '../../src/chain/artifacts/knos-access'
import { type Chain, openChain, rootCause, withChain } from '../../src/chain/chain'
import { deploy } from '../../src/chain/deploy'
import { NodeRefusal } from '../../src/chain/networks/network'
import { readAllGrants, readGrants, roleFor } from '../../src/chain/read-grants'
import { sendTransaction } from '../../src/chain/send'
import { withWalletTurn } from '../../src/chain/wallet-turn'
import { type GrantChange, MAX_CHANGES, writeGrants } from '../../src/chain/write-grants'
import { HOUR } from '../../src/text/time'
import { newAccount, randomAddress, randomId } from '../support/chain'
import { type HardhatNode, startHardhatNode } from '../support/hardhat-node'
import { scratchMachine } from '../support/scratch'

const LOCAL = { name: 'local', rpcUrls: [] }
const share = (expiresAt: number | null = null) =>
  ({ kind: 'share', reader: randomAddress(), folderId: randomId(), expiresAt }) as const

describe('every network', () => {
  let node: HardhatNode
  before(async () => {
    node = await startHardhatNode()
  })
  after(() => node.stop())

  const networks = {
    local: { choice: () => LOCAL, pass: async () => {} },
    'JSON-RPC': {
      choice: () => ({ name: 'base-sepolia', rpcUrls: [node.url] }),
      pass: (seconds: number) => node.rpc('evm_increaseTime', seconds),
    },
  }

  for (const [name, { choice, pass }] of Object.entries(networks))
    describe(name, () => {
      const machine = scratchMachine()
      const account = newAccount()
      const owner = account.address
      let chain: Chain
      const write = (...changes: GrantChange[]) =>
        withWalletTurn(chain, account, () => writeGrants(chain, account, changes))
      before(async () => {
        await node.fund(owner)
        chain = await openChain(machine, choice())
      })
      after(() => chain.close())

      it('has no grants before the contract is deployed', async () => {
        expect(await readAllGrants(chain, owner)).to.deep.include({ deployed: false, grants: [] })
      })

      it('deploys to the one address, once', async () => {
        const first = await deploy(chain, account)
        expect(first.address).to.equal(contract)
        expect(first.transaction).to.match(/^0x[0-9a-f]{64}$/)
        expect(await deploy(chain, account)).to.deep.equal({ address: contract, transaction: null })
      })

      it('grants and revokes with a signed transaction that costs gas', async () => {
        const change = share()
        const before = await getBalance(chain.client, { address: owner })
        const { transaction: hash, blockNumber } = await write(change)
        const receipt = await getTransactionReceipt(chain.client, { hash })
        expect(receipt).to.include({ status: 'success', blockNumber: BigInt(blockNumber) })
        expect((await getTransaction(chain.client, { hash })).from).to.equal(owner.toLowerCase())
        expect(await getBalance(chain.client, { address: owner })).to.equal(
          before - receipt.gasUsed * receipt.effectiveGasPrice,
        )

        const { reader, folderId } = change
        const role = roleFor(owner, folderId)
        expect((await readGrants(chain, owner, [reader])).grants).to.deep.equal([
          { owner, reader, folderId, role, expiresAt: null, live: true },
        ])
        await write({ kind: 'unshare', reader, folderId })
        expect((await readGrants(chain, owner, [reader])).grants).to.deep.equal([])

        const hasRole = { address: contract, abi, functionName: 'hasRole', args: [role, reader] } as const
        expect(await readContract(chain.client, hasRole)).to.equal(false)
        expect(await readContract(chain.client, { ...hasRole, blockNumber: BigInt(blockNumber) })).to.equal(
          true,
        )
      })

      it('takes the largest batch in one transaction, and lists all of it', async () => {
        const changes = Array.from({ length: MAX_CHANGES }, () => share())
        const before = await getBlockNumber(chain.client)
        await write(...changes)
        await write(share())
        expect(await getBlockNumber(chain.client)).to.equal(before + 2n)
        expect((await readAllGrants(chain, owner)).grants).to.have.length(MAX_CHANGES + 1)
      })

      it('refuses a call that would revert, and a method that it lacks', async () => {
        const data = encodeFunctionData({ abi, functionName: 'grantRole', args: [randomId(), owner] })
        expect(
          await sendTransaction(chain, account, { to: contract, data }).catch(rootCause),
        ).to.be.instanceOf(NodeRefusal)
        expect(await chain.network.request({ method: 'toString' }).catch(rootCause)).to.be.instanceOf(
          NodeRefusal,
        )
      })

      it('refuses a transaction whose nonce is spent', async () => {
        const fees = { gas: 21_000n, maxFeePerGas: 10n ** 10n }
        const raw = await account.signTransaction({ chainId: chain.chainId, to: owner, nonce: 0, ...fees })
        const error = await chain.network
          .request({ method: 'eth_sendRawTransaction', params: [raw] })
          .catch(rootCause)
        expect(error).to.be.instanceOf(NodeRefusal).and.have.property('message').that.matches(/nonce/i)
      })

      it('expires a grant while no block is mined', async () => {
        const change = share(Math.floor((machine.now() + HOUR) / 1000))
        await write(change)
        machine.advance(2 * HOUR)
        await pass(7200)
        const { head, grants } = await readGrants(chain, owner, [change.reader])
        expect(head.timestamp).to.be.above(change.expiresAt)
        expect(grants[0]).to.include({ live: false, expiresAt: change.expiresAt })
      })
    })
})

describe('the local network', () => {
  it('keeps every transaction of processes that send at once', async () => {
    const machine = scratchMachine()
    const reader = randomAddress()
    const script = `
      const { privateKeyToAccount, generatePrivateKey } = require('viem/accounts')
      const account = privateKeyToAccount(generatePrivateKey())
      require('./src/chain/chain').withChain(require('./src/machine').createMachine(), ${JSON.stringify(LOCAL)}, async (chain) => {
        await require('./src/chain/deploy').deploy(chain, account)
        for (let count = 0; count < 8; count++)
          await require('./src/chain/write-grants').writeGrants(chain, account, [
            { kind: 'share', reader: '${reader}', folderId: generatePrivateKey(), expiresAt: null },
          ])
        process.stdout.write(account.address)
      })`
    const run = () =>
      promisify(execFile)(process.execPath, ['--import', 'tsx', '-e', script], { env: machine.env })
    for (const { stdout: owner } of await Promise.all([run(), run()])) {
      const { grants } = await withChain(machine, LOCAL, (chain) => readGrants(chain, owner, [reader]))
      expect(grants).to.have.length(8)
    }
  })
})
