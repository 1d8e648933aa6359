import { expect } from 'chai'
import { claim } from '../../src/actions/claim'
import { share } from '../../src/actions/sharing/share'
import { status } from '../../src/actions/status'
import { DAY, MINUTE } from '../../src/text/time'
import { randomAddress } from '../support/chain'
import { asAgent } from '../support/project'
import { failsWith } from '../support/rejection'
import { ledgerFiles, ledgerProject, SRC_FILES } from '../support/sharing'

const YEAR = 365 * DAY

describe('a clock that ran ahead, and was put right', () => {
  const reader = randomAddress()
  let { machine, owner, agent } = {} as ReturnType<typeof ledgerProject>
  beforeEach(() => {
    ;({ machine, owner, agent } = ledgerProject())
  })
  afterEach(() => owner.close())
  const seen = () => ledgerFiles(agent, { onBehalfOf: reader })
  async function aheadBy(time: number, work: () => Promise<unknown>) {
    machine.advance(time)
    await work()
    machine.advance(-time)
  }
  const shareDocs = () => share(owner, { folders: ['docs'], reader: randomAddress() })

  it('does not lengthen a later grant on the local network', async () => {
    await aheadBy(YEAR, shareDocs)
    const { expiresAt } = await share(owner, { folders: ['src'], reader, duration: '7d' })
    expect(Math.round((Date.parse(expiresAt) - machine.now()) / DAY)).to.equal(7)
    expect(await seen()).to.eql(SRC_FILES)
    machine.advance(7 * DAY + MINUTE)
    expect(await seen()).to.equal('not_shared')
  })

  it('does not cut an earlier grant short', async () => {
    await share(owner, { folders: ['src'], reader, duration: '7d' })
    await aheadBy(YEAR, shareDocs)
    expect(await seen()).to.eql(SRC_FILES)
  })

  it('suspends the grant that it timed, until that is given a new time', async () => {
    const shareSrc = (more: object) => share(owner, { folders: ['src'], reader, ...more })
    await aheadBy(YEAR, () => shareSrc({ duration: '7d' }))
    expect(await seen()).to.equal('not_shared')
    expect((await status(owner)).shares[0].warning).to.include('its expiry is wrong')
    await failsWith('bad_duration', shareSrc({ commits: 'strict' }))
    await shareSrc({ duration: '7d' })
    expect(await seen()).to.eql(SRC_FILES)
  })

  it('frees the work that was claimed meanwhile', async () => {
    await aheadBy(YEAR, () => claim(agent, { topic: 'queue migration', paths: ['src'] }))
    expect((await status(owner)).claims).to.eql([])
    expect((await claim(asAgent(owner, 'other'), { topic: 'queue migration' })).status).to.equal('claimed')
  })

  it('keeps a claim when it was only minutes out', async () => {
    await aheadBy(5 * MINUTE, () => claim(agent, { topic: 'queue migration' }))
    expect((await claim(asAgent(owner, 'other'), { topic: 'queue migration' })).status).to.equal('held')
  })
})
