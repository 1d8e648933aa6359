import { expect } from 'chai'
import { share } from '../../src'
import { knos, knosJson } from '../support/cli'
import { ledgerProject, SRC_FILES, scratchTeammate, startServe } from '../support/sharing'
import { type Mapping, startInternet } from './internet'

describe('an owner and a teammate behind separate NATs', function () {
  this.timeout(180_000)
  let internet: Awaited<ReturnType<typeof startInternet>>
  const closers: (() => unknown)[] = []

  async function serveBehind(mapping: Mapping) {
    const env = { KNOS_DHT_BOOTSTRAP: internet.bootstrap }
    const [project, bob] = [ledgerProject(env), scratchTeammate(env)]
    await share(project.owner, { folders: ['src'], reader: bob.address })
    const [home, away] = [await internet.addMachine(mapping), await internet.addMachine(mapping)]
    const { url, owner, stop } = await startServe(
      { ...project.place, through: ['nsenter', ...home.enter] },
      '--p2p',
    )
    closers.push(stop)
    const teammate = { ...bob.place, through: ['nsenter', ...away.enter] }
    return { home, away, teammate, join: ['join', url, '--owner', owner, '--name', 'ada'] }
  }

  beforeEach(async () => {
    internet = await startInternet()
    closers.push(internet.stop)
  })
  afterEach(async () => {
    for (const close of closers.splice(0).reverse()) await close()
  })

  it('read directly, when each NAT keeps its ports', async () => {
    const { home, away, teammate, join } = await serveBehind('consistent')
    const rule = `type filter hook forward priority 1; ip saddr ${home.outside} counter;`
    away.router.run(['nft', '-f', '-'], `table ip watch { chain direct { ${rule} }; }\n`)
    const directBytes = () =>
      Number(/bytes (\d+)/.exec(away.router.run(['nft', 'list', 'table', 'watch']))?.[1])

    await knosJson(teammate, ...join)
    const before = directBytes()
    const { answers } = await knosJson(teammate, 'ask', 'ledger', '--from', 'ada')
    expect(answers.flatMap(({ paths }) => paths)).to.have.members(SRC_FILES)
    expect(directBytes() - before).to.be.above(JSON.stringify(answers).length)
  })

  it('are told what to do, when both NATs pick ports at random', async () => {
    const { teammate, join } = await serveBehind('random')
    const { code, stderr } = await knos(teammate, ...join)
    expect(code).to.equal(1)
    expect(stderr).to.include('no hole can be punched').and.include('a machine that can be reached')
  })

  it('are told so, when the network lets no UDP out', async () => {
    const { away, teammate, join } = await serveBehind('consistent')
    away.router.run(['nft', 'add', 'rule', 'nat', 'through', 'meta', 'l4proto', 'udp', 'drop'])
    expect((await knos(teammate, ...join)).stderr).to.include('no node of the DHT answers')
    expect((await knos(teammate, 'serve', '--p2p')).stderr).to.include('cannot announce itself')
  })
})
