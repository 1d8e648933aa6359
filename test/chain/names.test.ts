import { expect } from 'chai'
import { labelhash, namehash } from 'viem'
import { BASENAMES, ENS, normalName, resolveName } from '../../src/chain/names'
import { DAY } from '../../src/text/time'
import { installDouble, randomAddress } from '../support/chain'
import { type FaultProxy, on, result, startFaultProxy } from '../support/fault-proxy'
import { type HardhatNode, startHardhatNode } from '../support/hardhat-node'
import { failsWith } from '../support/rejection'
import { scratchMachine } from '../support/scratch'

describe('resolving a name', () => {
  const alice = randomAddress()
  const machine = scratchMachine()
  let node: HardhatNode
  let base: FaultProxy
  let ethereum: FaultProxy
  const resolve = (name: string, on = machine) =>
    resolveName(on, normalName(name), { name: 'base-sepolia', rpcUrls: [node.url] })

  before(async () => {
    node = await startHardhatNode()
    base = Object.assign(await startFaultProxy(node.url), {
      fault: on('eth_chainId', () => result('0x2105')),
    })
    ethereum = Object.assign(await startFaultProxy(node.url), {
      fault: on('eth_chainId', () => result('0x1')),
    })
    Object.assign(machine.env, { KNOS_BASE_RPC_URL: base.url, KNOS_ETHEREUM_RPC_URL: ethereum.url })

    for (const { suffix, ...at } of BASENAMES) {
      const registry = await installDouble(node, 'Registry', at.registry)
      const registrar = await installDouble(node, 'Registrar', at.registrar)
      for (const [label, days, target] of [
        ['alice', 30, alice],
        ['pay.alice', 30, alice],
        ['lapsed', -1, alice],
        ['blank', 30],
      ] as const) {
        // Each name gets a resolver of its own, as there is more than one in use.
        const resolver = await installDouble(node, 'Resolver')
        await registry.send('setResolver', namehash(label + suffix), resolver.address)
        await registrar.send('register', labelhash(label), Math.floor((Date.now() + days * DAY) / 1000))
        if (target) await resolver.send('setAddr', namehash(label + suffix), target)
      }
    }
    const resolver = await installDouble(node, 'Resolver')
    await resolver.send('setAddr', namehash('alice.eth'), alice)
    await (await installDouble(node, 'UniversalResolver', ENS.universalResolver)).send(
      'setResolver',
      namehash('alice.eth'),
      resolver.address,
    )
  })
  after(() => {
    for (const server of [base, ethereum, node]) server.stop()
  })

  it('finds a Basename on Base, wherever the grants are, however it is typed', async () => {
    expect(await resolve(' Alice.BASE.eth ')).to.equal(alice)
    expect(await resolve('pay.alice.base.eth')).to.equal(alice)
    expect(base.calls).not.to.be.empty
  })

  it("finds a testnet Basename through the share's own RPC", async () => {
    expect(await resolve('alice.basetest.eth')).to.equal(alice)
  })

  it('finds an ENS name on Ethereum', async () => {
    expect(await resolve('alice.eth')).to.equal(alice)
  })

  it('refuses a name that has expired, though it still resolves', () =>
    failsWith('name_expired', resolve('lapsed.base.eth')))

  it('refuses a name that is unregistered, unset or malformed', async () => {
    for (const name of ['nobody.base.eth', 'blank.base.eth', 'nobody.eth'])
      await failsWith('unknown_name', resolve(name))
    await failsWith('bad_name', () => resolve('a_b..eth'))
  })

  it('refuses to look a name up on the wrong chain', async () => {
    const error = await failsWith(
      'name_lookup_failed',
      resolve('alice.base.eth', scratchMachine({ KNOS_BASE_RPC_URL: node.url })),
    )
    expect(error.hint).to.include('KNOS_BASE_RPC_URL')
  })
})
