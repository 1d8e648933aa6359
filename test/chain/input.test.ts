import { expect } from 'chai'
import fc from 'fast-check'
import { getAddress, toHex } from 'viem'
import { parseAddress } from '../../src/chain/address'
import { chooseNetwork } from '../../src/chain/network-choice'
import { patienceOf } from '../../src/chain/patience'
import { KnosError } from '../../src/errors'
import { randomId } from '../support/chain'
import { seeded } from '../support/property'
import { failsWith } from '../support/rejection'

const ADDRESS = '0x70997970C51812dc3A010C7d01b50e0d17dc79C8'
const URL = 'http://127.0.0.1:1'

const failsOnlyClearly = (parse: (text: string) => unknown) =>
  fc.assert(
    fc.property(fc.oneof(fc.string({ unit: 'binary' }), fc.webUrl()), (text) => {
      try {
        parse(text)
      } catch (error) {
        expect(error).to.be.instanceOf(KnosError)
      }
    }),
    seeded(100),
  )

describe('an address', () => {
  it('is accepted in one letter case or with its checksum, with spaces around it', () => {
    fc.assert(
      fc.property(fc.bigInt(1n, 2n ** 160n - 1n), (number) => {
        const address = getAddress(toHex(number, { size: 20 }))
        for (const typed of [address, ` ${address.toLowerCase()}\r\n`, address.toUpperCase()])
          expect(parseAddress(typed)).to.equal(address)
      }),
      seeded(100),
    )
  })

  it('is refused with a bad checksum, a missing digit or no holder', async () => {
    for (const typed of [ADDRESS.replace('C5', 'c5'), ADDRESS.slice(0, -1), `0x${'0'.repeat(40)}`, ''])
      await failsWith('bad_address', () => parseAddress(typed))
    failsOnlyClearly(parseAddress)
  })

  it('is not repeated when it looks like a private key', async () => {
    const key = randomId()
    expect((await failsWith('bad_address', () => parseAddress(key))).message).not.to.include(key.slice(2, 12))
  })
})

describe('choosing a network', () => {
  const kept = { name: 'base', rpcUrls: [URL] }
  const cases = {
    'defaults to Base Sepolia': [{}, 'base-sepolia', []],
    'takes the environment over the default': [
      { env: { KNOS_NETWORK: 'local' }, fallback: kept },
      'local',
      [],
    ],
    "keeps the repo's own, whatever the environment names": [
      { env: { KNOS_NETWORK: 'local' }, kept },
      'base',
      [URL],
    ],
    'takes a flag over both, without their URLs': [{ network: 'Base-Sepolia', kept }, 'base-sepolia', []],
    'takes a new URL for the kept network': [{ env: { KNOS_RPC_URL: `${URL}2` }, kept }, 'base', [`${URL}2`]],
    'ignores a URL meant for another network': [
      { env: { KNOS_NETWORK: '10', KNOS_RPC_URL: `${URL}2` }, kept },
      'base',
      [URL],
    ],
    'reads --rpc-url as not local': [{ env: { KNOS_NETWORK: 'local' }, rpcUrl: URL }, 'base-sepolia', [URL]],
    'takes any chain by id, with fallbacks': [
      { network: '10', rpcUrl: `${URL}, ${URL}2` },
      '10',
      [URL, `${URL}2`],
    ],
    'knows a named chain by its id': [{ network: '8453' }, 'base', []],
  } as const
  for (const [name, [options, network, rpcUrls]] of Object.entries(cases))
    it(name, () => expect(chooseNetwork({ env: {}, ...options })).to.deep.equal({ name: network, rpcUrls }))

  it('refuses what it cannot use', async () => {
    for (const options of [{ network: 'constructor' }, { network: '10' }, { network: 'local', rpcUrl: URL }])
      await failsWith('bad_network', () => chooseNetwork({ env: {}, ...options }))
    await failsWith('bad_rpc_url', () => chooseNetwork({ env: {}, rpcUrl: 'localhost:8545' }))
    await failsWith('bad_timeout', () => patienceOf({ KNOS_CHAIN_TIMEOUT: 'soon' }))
    failsOnlyClearly((text) => chooseNetwork({ env: {}, network: text }))
    failsOnlyClearly((text) => chooseNetwork({ env: {}, rpcUrl: text }))
  })
})
