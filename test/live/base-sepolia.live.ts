import { expect } from 'chai'
import { knos, knosJson } from '../support/cli'
import { startAgent } from '../support/mcp'
import { ledgerProject, SRC_FILES, scratchTeammate, startServe } from '../support/sharing'

// This spends test ETH on the real Base Sepolia, so `npm test` never runs it.
describe('the cycle on Base Sepolia', function () {
  this.timeout(600_000)
  const { KNOS_PRIVATE_KEY, KNOS_RPC_URL = '' } = process.env

  it('shares, answers a teammate, and unshares', async () => {
    if (!KNOS_PRIVATE_KEY) throw new Error('Set KNOS_PRIVATE_KEY to a key that holds Base Sepolia ETH.')
    const network = { KNOS_NETWORK: 'base-sepolia', KNOS_RPC_URL }
    const alice = ledgerProject({ ...network, KNOS_PRIVATE_KEY }).place
    const bob = scratchTeammate(network)

    // It expires by itself, in case this run is cut short.
    const shared = await knosJson(alice, 'share', 'src', '--with', bob.address, '--for', '1h')
    console.log(`\n  shared: ${shared.explorerUrl}`)
    const serving = await startServe(alice)
    const agent = await startAgent(bob.place)
    const search = () => agent.call('search', { query: 'ledger', limit: 20, on_behalf_of: bob.address })
    try {
      const { folders } = await knosJson(bob.place, 'join', serving.url, '--owner', shared.owner)
      expect(folders[0]).to.include({ path: 'src', verified: true })
      expect((await search()).data.answers.flatMap(({ paths }) => paths).sort()).to.deep.equal(SRC_FILES)

      const unshared = await knosJson(alice, 'unshare', 'src', '--with', bob.address)
      console.log(`  unshared: ${unshared.explorerUrl}`)
      expect((await search()).text).to.equal('Nothing shared with you.')
      const { code, stdout } = await knos(alice, 'verify', 'src', '--with', bob.address)
      expect([code, stdout.split('\n')[0]]).to.deep.equal([1, 'src in shop: not granted'])
    } finally {
      await Promise.all([agent.close(), serving.stop()])
    }
  })
})
