import { expect } from 'chai'
import { ask, share, unshare } from '../../src'
import { join } from '../../src/actions/sharing/join'
import { ensureWallet } from '../../src/chain/wallet/wallet'
import { joinedFolders } from '../../src/remote/joined-folders'
import { type Serving, serve } from '../../src/server/serve'
import { type FaultProxy, startFaultProxy } from '../support/fault-proxy'
import { type HardhatNode, rpcCall, startHardhatNode } from '../support/hardhat-node'
import { signInTeammate } from '../support/mcp'
import { failsWith } from '../support/rejection'
import { scratchRepo } from '../support/repo'
import { ledgerFiles, ledgerProject, SRC_FILES, scratchTeammate } from '../support/sharing'

describe("an owner with two repos, when one's RPC fails", () => {
  const notices: string[] = []
  let node: HardhatNode
  let proxy: FaultProxy
  let serving: Serving
  let bob: ReturnType<typeof scratchTeammate>
  let { owner, machine } = {} as ReturnType<typeof ledgerProject>
  const joinAlice = () =>
    join(bob.context, { url: serving.url, owner: serving.owner, name: 'alice', rpcUrl: node.url })

  before(async () => {
    node = await startHardhatNode()
    proxy = await startFaultProxy(node.url)
    bob = scratchTeammate({ KNOS_RPC_URL: node.url })
    ;({ owner, machine } = ledgerProject())
    await rpcCall(node.url, 'hardhat_setBalance', ensureWallet(machine).address, '0xde0b6b3a7640000')
    const terms = { folders: ['src'], reader: bob.address }
    await share(owner, terms)
    const cwd = scratchRepo({ 'src/notes.md': 'Ledger notes.\n' }, 'notes').root
    await share({ ...owner, cwd }, { ...terms, network: 'base-sepolia', rpcUrl: proxy.url })
    serving = await serve({ ...owner, onNotice: (notice) => notices.push(notice) }, { port: 0 })
    await joinAlice()
    expect(await ledgerFiles(bob.context, { from: 'alice' })).to.eql([...SRC_FILES, 'src/notes.md'])
  })
  beforeEach(() => {
    proxy.fault = () => 'hang up'
  })
  after(() => Promise.all([serving.close(), proxy.stop(), node.stop()]))

  it('answers from the other, and tells both people which was left out', async () => {
    const reply = await ask(bob.context, { question: 'ledger', from: 'alice' })
    expect(reply.answers.flatMap(({ paths }) => paths)).to.have.members(SRC_FILES)
    expect(reply.unanswered).to.eql(['alice/notes'])
    expect(reply.message).to.include('alice could not read "alice/notes" just now.')
    expect(notices.at(-1)).to.match(/^notes was left out/)
  })

  it('gives a miss a status that a released teammate knows', async () => {
    const teammate = await signInTeammate(bob.machine, serving)
    const { data } = await teammate
      .call('search', { query: 'kafka', on_behalf_of: 'me' })
      .finally(teammate.close)
    expect(data).to.deep.include({ status: 'nothing', unanswered: ['notes'] })
  })

  it('can be joined, and what was known of that repo is kept', async () => {
    expect((await joinAlice()).folders.map(({ repo }) => repo)).to.eql(['shop'])
    expect(joinedFolders(bob.machine)[0].folders.map(({ repo }) => repo)).to.eql(['shop', 'notes'])
  })

  it('does not wait for an RPC that is silent', async () => {
    proxy.fault = () => new Promise(() => {})
    machine.env.KNOS_ASK_TIMEOUT = '0.2'
    expect(await ledgerFiles(bob.context, { from: 'alice' })).to.eql(SRC_FILES)
    expect(notices.at(-1)).to.include('did not answer in time')
  })

  it('fails, and does not say that nothing is shared, when no other repo serves', async () => {
    await unshare(owner, { folders: ['src'], reader: bob.address })
    const { message } = await failsWith('owner_refused', ledgerFiles(bob.context, { from: 'alice' }))
    expect(message).to.include('cannot check the chain')
  })
})
