import { expect } from 'chai'
import { chooseDht, dhtOf } from '../../src/remote/transports/p2p/choose-dht'
import { nodeOptions } from '../../src/remote/transports/p2p/node'
import { parseOwnerOrigin } from '../../src/text/origin'
import { failsWith } from '../support/rejection'
import { scratchMachine } from '../support/scratch'

// Nothing here starts a node, so a wrong choice cannot reach the public DHT.
describe('the choice of a DHT', () => {
  const local = { name: 'local', rpcUrls: [] }
  const sepolia = (...rpcUrls: string[]) => ({ name: 'base-sepolia', rpcUrls })

  it('is the public one on a public chain', () => {
    expect(chooseDht({}, [sepolia(), sepolia('https://localhost.example')])).to.equal('public')
  })

  it('is never the public one if any network is local, or has an RPC on this machine', async () => {
    const hosts = [
      '127.0.0.1',
      '127.9.9.9',
      '2130706433',
      'LOCALHOST',
      'localhost.',
      'node.localhost',
      '0.0.0.0',
      '[::1]',
      '[::ffff:127.0.0.1]',
    ]
    for (const network of [
      local,
      ...hosts.map((host) => sepolia('https://rpc.example', `http://${host}:8545`)),
    ])
      for (const env of [{}, { KNOS_DHT_BOOTSTRAP: '' }]) {
        const { hint } = await failsWith('no_dht', () => chooseDht(env, [sepolia(), network]))
        expect(hint).to.include('KNOS_DHT_BOOTSTRAP')
      }
  })

  it("counts the machine's own network as well as those of the grants", async () => {
    const onSepolia = { KNOS_NETWORK: 'base-sepolia' }
    const choose = (env: Record<string, string>, network: typeof local) => () =>
      dhtOf({ machine: scratchMachine(env), networks: [network] })
    expect(choose(onSepolia, sepolia())()).to.equal('public')
    await failsWith('no_dht', choose(onSepolia, local))
    await failsWith('no_dht', choose({}, sepolia()))
    await failsWith('no_dht', choose({ ...onSepolia, KNOS_RPC_URL: 'http://127.0.0.1:8545' }, sepolia()))
  })

  it('is the one that KNOS_DHT_BOOTSTRAP names, on any network', () => {
    for (const network of [local, sepolia()])
      expect(chooseDht({ KNOS_DHT_BOOTSTRAP: ' 10.0.0.5:49737, dht.example:1,' }, [network])).to.eql([
        '10.0.0.5:49737',
        'dht.example:1',
      ])
  })

  it('does not fall back on the public one when that variable is mistyped', async () => {
    for (const typed of [' ', ',', 'host', 'host:0', 'host:70000', ':1', 'udp://host:1', '[::1]:1', 'a:1,b'])
      await failsWith('bad_bootstrap', () => chooseDht({ KNOS_DHT_BOOTSTRAP: typed }, [sepolia()]))
  })

  it('gives a node the private nodes, and keeps it on loopback if they are all there', () => {
    expect(nodeOptions(['localhost:1'])).to.deep.include({ bootstrap: ['localhost:1'], host: '127.0.0.1' })
    expect(nodeOptions(['localhost:1', '10.0.0.5:1'])).not.to.have.property('host')
  })
})

describe('a knos:// URL', () => {
  const url = `knos://${'ab12'.repeat(16)}`

  it('is taken in any case, with spaces or a path to the tools', () => {
    for (const typed of [url, ` ${url.toUpperCase()}/\n`, `${url}/mcp`])
      expect(parseOwnerOrigin(typed, {})).to.equal(url)
  })

  it('is refused if it is cut or has more', async () => {
    for (const typed of [
      'knos://',
      url.slice(0, -1),
      `${url}0`,
      `${url}:1`,
      `${url}/x`,
      url.replace('a', 'z'),
    ])
      await failsWith('bad_url', () => parseOwnerOrigin(typed, {}))
  })
})
