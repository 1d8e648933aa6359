import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import type { Hex } from 'viem'
import { privateKeyToAddress } from 'viem/accounts'
import { checkoutOf } from '../../src/access/admit'
import { share } from '../../src/actions/sharing/share'
import { ensureWallet, SETTLEMENT_WALLET } from '../../src/chain/wallet/wallet'
import { keptNetwork } from '../../src/sharing/kept-network'
import { randomAddress } from '../support/chain'
import { knos, knosJson } from '../support/cli'
import { startHardhatNode } from '../support/hardhat-node'
import { ledgerFiles, ledgerProject } from '../support/sharing'

describe('the upkeep of sharing, from the command line', () => {
  const reader = randomAddress()
  let { owner, agent, place } = {} as ReturnType<typeof ledgerProject>
  beforeEach(async () => {
    ;({ owner, agent, place } = ledgerProject())
    await share(owner, { folders: ['src'], reader })
  })
  afterEach(() => owner.close())

  it('exports the wallet that pays for sales, and not the main one, when asked to', async () => {
    const { machine } = owner
    const file = join(machine.home, 'key')
    const flags = ['wallet', 'export', file, '--settlement', '--private-key']
    expect((await knos(place, ...flags)).stderr).to.include('knos sell')
    const { address } = ensureWallet(machine, SETTLEMENT_WALLET)
    expect(await knosJson(place, ...flags)).to.include({ address })
    expect(privateKeyToAddress(readFileSync(file, 'utf8').trim() as Hex)).to.equal(address)
  })

  it('purges the questions that are named by their numbers, and no others', async () => {
    for (let asked = 0; asked < 3; asked++) await ledgerFiles(agent, { onBehalfOf: reader })
    expect((await knos(place, 'audit', 'purge', '1', '0x3')).stderr).to.include('nothing was erased')
    expect((await knos(place, 'audit', 'purge', '1', '#2', '2')).stdout).to.equal('Erased 2 questions.\n')
    const { entries } = await knosJson(place, 'audit')
    expect(entries.map(({ question }) => question)).to.deep.equal(['ledger', null, null])
    expect(await knosJson(place, 'audit', 'verify')).to.include({ intact: true, purged: 2 })
  })

  it('switches to a node, lists what that leaves behind, and deploys there once', async () => {
    const node = await startHardhatNode()
    try {
      await node.fund((await knosJson(place, 'wallet')).address)
      const used = await knos(place, 'network', 'use', 'base-sepolia', '--rpc-url', node.url)
      expect(used.stdout)
        .to.include('now shares on base-sepolia')
        .and.include(`src  ${reader}  made on local`)
      // The commands below name no RPC, so they must not run unless this one was kept.
      expect(keptNetwork(checkoutOf(owner)).rpcUrls).to.deep.equal([node.url])

      const { contract, transaction } = await knosJson(place, 'network', 'deploy')
      expect((await node.rpc('eth_getTransactionReceipt', transaction)).status).to.equal('0x1')
      expect((await knos(place, 'network', 'deploy')).stdout).to.include(`was already at ${contract}`)
    } finally {
      node.stop()
    }
  })
})
