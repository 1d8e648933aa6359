import { expect } from 'chai'
import fc from 'fast-check'
import { ask } from '../../src/actions/ask'
import { share } from '../../src/actions/sharing/share'
import { unshare } from '../../src/actions/sharing/unshare'
import { joinTeam } from '../../src/actions/teams/join-team'
import { removeFromTeam } from '../../src/actions/teams/remove-from-team'
import { callHub } from '../../src/remote/hub/call-hub'
import { listTeams } from '../../src/sharing/teams/team-records'
import { type FaultProxy, result, startFaultProxy } from '../support/fault-proxy'
import { codeFor, type Someone } from '../teams/people'
import { startWire, type Wire } from './wire'
import { type Member, type Team, useTeams } from './world'

/** `npm run test:soak` runs 200. */
const CYCLES = Number(process.env.CYCLES ?? 3)

describe('a hub whose own node is behind', function () {
  this.timeout(120_000 + CYCLES * 30_000)
  const world = useTeams()
  let team: Team
  let [ann, bob] = [] as Member[]
  let box: Someone
  let hubsNode: FaultProxy
  let wire: Wire

  const status = async ({ context }: Pick<Someone, 'context'>) =>
    (await ask(context, { question: 'walnuts' })).status
  const shareAll = () => share(ann.owner, { folders: ['.'], reader: 'acme' })
  const rejoin = async () => joinTeam(bob.context, await codeFor(team.lead, 'bob'))
  const newest = async () => Number(await world.node.rpc('eth_blockNumber'))

  /** Has the hub's node answer each call from a block of its choosing, as a public one and not a development node. */
  function answerFrom(block: () => number) {
    hubsNode.fault = ({ method, params }, forward) => {
      if (method === 'web3_clientVersion') return result('Geth')
      return forward({
        method,
        params: method === 'eth_call' ? [params[0], `0x${block().toString(16)}`] : params,
      })
    }
  }

  /** A block of this very moment, since only a development node may have an old head. */
  async function mine() {
    await world.node.rpc('evm_mine')
    return newest()
  }

  before(async () => {
    team = await world.team()
    ;[hubsNode, wire] = [await startFaultProxy(world.node.url), await startWire()]
    box = world.person({ KNOS_RPC_URL: hubsNode.url })
    await joinTeam(box.context, await codeFor(team.lead, 'box', { role: 'hub' }))
    wire.to = (await world.startHub(box.context, { publicUrl: wire.url })).url
    ;[ann, bob] = [await team.sharer('ann'), await team.member('bob')]
    await world.node.fund(ann.address)
  })
  afterEach(() => {
    hubsNode.fault = undefined
    wire.meddle = undefined
  })
  after(() => {
    hubsNode.stop()
    wire.stop()
  })

  it(`serves nothing after unshare or team remove, in ${CYCLES} cycles of each`, async () => {
    const behind = fc.sample(fc.boolean(), { seed: 200, numRuns: 997 })
    let calls = 0
    const wrong: string[] = []
    /** While the hub is being told, half of its node's answers are from before the ending. Afterwards, all are. */
    async function end(what: string, ending: () => Promise<unknown>, expected: string) {
      if ((await status(bob)) !== 'answered') wrong.push(`denied before ${what}`)
      const before = await mine()
      let isTold = false
      hubsNode.fault = async (call, forward) => {
        const isBehind = call.method === 'eth_call' && (isTold || behind[calls++ % behind.length])
        return forward(isBehind ? { ...call, params: [call.params[0], `0x${before.toString(16)}`] } : call)
      }
      await ending()
      isTold = true
      if ((await status(bob)) !== expected) wrong.push(`served after ${what}`)
      hubsNode.fault = undefined
    }
    for (let cycle = 0; cycle < CYCLES; cycle++) {
      await end(`unshare ${cycle}`, () => unshare(ann.owner, { reader: 'acme' }), 'nothing')
      await shareAll()
      await end(`remove ${cycle}`, () => removeFromTeam(team.lead.owner, { who: 'bob' }), 'not_shared')
      await rejoin()
    }
    expect(wrong).to.eql([])
  })

  it('serves nothing that it was told has ended, though its node never gets there', async () => {
    const before = await mine()
    answerFrom(() => before)
    expect(await status(bob)).to.equal('answered')
    await unshare(ann.owner, { reader: 'acme' })
    expect(await status(bob)).to.equal('nothing')
    hubsNode.fault = undefined
    await shareAll()
  })

  it('lets a false block stop nobody but its sender', async () => {
    const [record] = listTeams(bob.machine)
    const { folders } = await shareAll()
    const block = 2 ** 40
    const folderIds = folders.map(({ folderId }) => folderId as `0x${string}`)
    await callHub(bob.machine, record, 'notice', { block, folderIds, member: ann.address, drop: true })
    expect([await status(ann), await status(team.lead), await status(bob)]).to.eql([
      'answered',
      'answered',
      'answered',
    ])
  })

  it('refuses within 30 seconds when it was not told', async () => {
    const before = await mine()
    const { timestamp } = await world.node.rpc('eth_getBlockByNumber', 'latest', false)
    const setClock = (seconds: number) =>
      box.machine.advance((Number(timestamp) + seconds) * 1000 - box.machine.now())
    answerFrom(() => before)
    wire.meddle = async ({ route }, forward) => (route === 'notice' ? { status: 502 } : forward())
    await removeFromTeam(team.lead.owner, { who: 'bob' })
    await unshare(ann.owner, { reader: 'acme' })
    expect([team.lead, ann].map(({ notices }) => /could not be told/.test(notices.join()))).to.eql([
      true,
      true,
    ])

    // The hub's clock is set, so its members' must agree for them to sign in.
    for (const { machine } of [bob, team.lead]) machine.advance(Number(timestamp) * 1000 - machine.now())
    setClock(0)
    expect(await status(bob)).to.equal('answered')
    setClock(30)
    for (const { context } of [bob, team.lead]) {
      const { answers, message } = await ask(context, { question: 'walnuts' })
      expect([answers, /node is behind/.test(message ?? '')], message).to.eql([[], true])
    }
  })
})
