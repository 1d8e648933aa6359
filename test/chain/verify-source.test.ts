import { expect } from 'chai'
import { deployContract } from '../../src/actions/network/deploy-contract'
import { verifyContract } from '../../src/actions/network/verify-contract'
import { address } from '../../src/chain/artifacts/knos-access'
import source from '../../src/chain/artifacts/source.json'
import { withChain } from '../../src/chain/chain'
import { TEAM_SOURCES } from '../../src/chain/sources'
import { verifySource } from '../../src/chain/verify-source'
import { startHardhatNode } from '../support/hardhat-node'
import { type Served, startLoopbackServer } from '../support/loopback-server'
import { failsWith } from '../support/rejection'
import { scratchMachine } from '../support/scratch'
import { scratchTeammate } from '../support/sharing'

/** Verifies against a double that gives these replies in turn, and the last one for ever. */
async function verifyAgainst(replies: Served[], apiKey?: string) {
  const requests: { url: string; body: string }[] = []
  const service = await startLoopbackServer(
    ({ url }, body) => replies[requests.push({ url, body }) - 1] ?? replies.at(-1),
  )
  const network = { name: 'base-sepolia', rpcUrls: [service.url] }
  const verified = await withChain(scratchMachine({ KNOS_CHAIN_TIMEOUT: '1' }), network, (chain) =>
    verifySource(chain, { apiUrl: service.url, apiKey }),
  ).finally(service.stop)
  return { verified, requests }
}

describe('verifying the source', () => {
  const accepted = { status: 202, body: { verificationId: 'job' } }
  const working = { body: { isJobCompleted: false } }
  const etherscan = (status: string, result: string) => ({ body: { status, result } })

  it('submits it to Sourcify, and waits for the match', async () => {
    const { verified, requests } = await verifyAgainst([
      accepted,
      working,
      { body: { isJobCompleted: true, contract: { match: 'match' } } },
    ])
    expect(verified).to.deep.equal({ service: 'sourcify', alreadyVerified: false })
    expect(requests.map(({ url }) => url)).to.deep.equal([
      `/v2/verify/84532/${address}`,
      '/v2/verify/job',
      '/v2/verify/job',
    ])
    expect(JSON.parse(requests[0].body)).to.deep.equal({
      stdJsonInput: source.input,
      compilerVersion: '0.8.30+commit.73712a01',
      contractIdentifier: 'contracts/KnosAccess.sol:KnosAccess',
    })
  })

  it('submits it to Basescan when given a key', async () => {
    const replies = [
      etherscan('1', 'guid'),
      etherscan('0', 'Pending in queue'),
      etherscan('1', 'Pass - Verified'),
    ]
    const { verified, requests } = await verifyAgainst(replies, 'KEY')
    expect(verified).to.deep.equal({ service: 'basescan', alreadyVerified: false })
    expect(requests[0].url).to.equal('/?chainid=84532&module=contract&apikey=KEY&action=verifysourcecode')
    expect(JSON.parse(new URLSearchParams(requests[0].body).get('sourceCode'))).to.deep.equal(source.input)
    expect(requests[2].url).to.include('action=checkverifystatus&guid=guid')
  })

  it('deploys and submits the team contracts too, when asked', async () => {
    const node = await startHardhatNode()
    const submitted: string[] = []
    const service = await startLoopbackServer(({ url }, body) => {
      submitted.push(`${url.split('/').at(-1)} ${JSON.parse(body).contractIdentifier.split(':')[1]}`)
      return { status: 409, body: { customCode: 'already_verified' } }
    })
    try {
      const { context, address: wallet } = scratchTeammate()
      await node.fund(wallet)
      const flags = { network: 'base-sepolia', rpcUrl: node.url, apiUrl: service.url }
      await deployContract(context, flags)
      await failsWith('not_deployed', verifyContract(context, { ...flags, teams: true }))
      expect((await deployContract(context, { ...flags, teams: true })).teams.transaction).to.match(/^0x/)
      await verifyContract(context, { ...flags, teams: true })
      const [factory, team] = TEAM_SOURCES
      expect(submitted).to.eql([
        `${address} KnosAccess`,
        `${factory.address} KnosTeams`,
        `${team.address} KnosTeam`,
      ])
    } finally {
      node.stop()
      await service.stop()
    }
  })

  it('counts source that is already verified as done', async () => {
    const sourcify = await verifyAgainst([{ status: 409, body: { customCode: 'already_verified' } }])
    const basescan = await verifyAgainst([etherscan('0', 'Contract source code already verified')], 'KEY')
    expect([sourcify.verified.alreadyVerified, basescan.verified.alreadyVerified]).to.deep.equal([true, true])
  })

  it('reports a mismatch, a bad key, a slow service and a broken one', async () => {
    const mismatch = {
      body: { isJobCompleted: true, contract: { match: null }, error: { message: 'No match' } },
    }
    expect((await failsWith('verification_failed', verifyAgainst([accepted, mismatch]))).message).to.include(
      'No match',
    )
    const badKey = await failsWith(
      'verification_failed',
      verifyAgainst([etherscan('0', 'Invalid key hunter2')], 'hunter2'),
    )
    expect(badKey.message).not.to.include('hunter2')
    await failsWith('verification_pending', verifyAgainst([accepted, working]))
    await failsWith('verifier_unreachable', verifyAgainst(['hang up']))
  })
})
