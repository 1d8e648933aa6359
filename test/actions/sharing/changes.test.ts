import { expect } from 'chai'
import { audit, share, unshare } from '../../../src'
import { checkoutOf } from '../../../src/access/admit'
import { verifyAudit } from '../../../src/actions/sharing/verify-audit'
import { savePeer } from '../../../src/sharing/machine-database'
import { DAY, isoDay } from '../../../src/text/time'
import { randomAddress } from '../../support/chain'
import { knos } from '../../support/cli'
import { failsWith } from '../../support/rejection'
import { ledgerFiles, ledgerProject, SRC_FILES } from '../../support/sharing'

describe('the trail of changes', () => {
  const [ada, bob] = [randomAddress(), randomAddress()]
  const { owner, machine, place } = ledgerProject()
  const days: string[] = []
  const nextDay = () => {
    days.push(isoDay(machine.now()))
    machine.advance(2 * DAY)
  }
  before(async () => {
    await share(owner, { folders: ['src'], reader: ada, name: 'ada' })
    await share(owner, { folders: ['docs'], reader: bob, name: 'bob', duration: '3d' })
    await ledgerFiles(owner, { onBehalfOf: ada })
    nextDay()
    await share(owner, { folders: ['src'], reader: 'ada', sessions: true })
    nextDay()
    nextDay()
    for (const _again of [1, 2]) await unshare(owner, { folders: ['src'], reader: 'ada' })
    await ledgerFiles(owner, { onBehalfOf: ada })
    nextDay()
  })

  it('has each share, change of terms and unshare once, apart from the reads', async () => {
    const { changes } = await audit(owner, { changes: true })
    expect(
      changes.map(({ change, path, readerName, sessions }) => [change, path, readerName, sessions]),
    ).to.eql([
      ['unshared', 'src', 'ada', true],
      ['changed', 'src', 'ada', true],
      ['shared', 'docs', 'bob', false],
      ['shared', 'src', 'ada', false],
    ])
    expect((await audit(owner)).entries.map(({ entry, outcome }) => [entry, outcome])).to.eql([
      [2, 'denied'],
      [1, 'allowed'],
    ])
    expect((await audit(owner, { until: days[1] })).entries).to.have.length(1)
  })

  it('says who could read on a date', async () => {
    const readersOn = async (until: string) =>
      (await audit(owner, { changes: true, until })).inForce.map(({ readerName }) => readerName)
    expect(await Promise.all(['2020-01-01', days[0], days[2], days[3]].map(readersOn))).to.eql([
      [],
      ['ada', 'bob'],
      ['ada'],
      [],
    ])
    const { stdout } = await knos(place, 'audit', '--changes', '--until', days[2], '--with', 'ada')
    expect(stdout).to.match(/Could read at the end of .*\n +src +.*ada.*all facts and sessions/)
  })

  it('does not verify once a change is edited or removed', async () => {
    const { access } = checkoutOf(owner)
    expect(await verifyAudit(owner)).to.deep.include({ intact: true, changeFaults: [] })
    access.exec(
      "UPDATE share_changes SET change = replace(change, 'docs', 'blog'); DELETE FROM share_changes WHERE entry = 4",
    )
    expect(await verifyAudit(owner)).to.deep.include({
      intact: false,
      changeFaults: [
        { entry: 2, problem: 'edited' },
        { entry: 4, problem: 'removed' },
      ],
    })
  })
})

describe('a nickname', () => {
  const [old, fresh] = [randomAddress(), randomAddress()]

  it('moves to a new key once the old one has no share, and does not come back with it', async () => {
    const { owner } = ledgerProject()
    await share(owner, { folders: ['docs'], reader: old, name: 'bob' })
    await failsWith('bad_name', share(owner, { folders: ['src'], reader: fresh, name: 'bob' }))
    await unshare(owner, { reader: 'bob' })
    await share(owner, { folders: ['src'], reader: fresh, name: 'bob' })
    expect(await share(owner, { folders: ['docs'], reader: old })).to.include({ readerName: null })
    expect(await ledgerFiles(owner, { onBehalfOf: 'bob' })).to.eql(SRC_FILES)
    expect(await unshare(owner, { reader: 'bob' })).to.include({ reader: fresh })
    expect(await ledgerFiles(owner, { onBehalfOf: old })).to.eql(['docs/guide.md'])
  })

  it('is printed by unshare, with a subfolder that stays shared and an owner who stays joined', async () => {
    const { owner, machine, place } = ledgerProject()
    await share(owner, { folders: ['src', 'src/api'], reader: old, name: 'bob' })
    expect(await unshare(owner, { folders: ['src'], reader: 'bob' })).to.deep.include({
      readerName: 'bob',
      stillShared: ['src/api'],
      stillJoined: false,
    })
    savePeer(machine, { owner: old, name: 'bob', url: 'http://127.0.0.1:9', folders: [], networks: [] })
    const { stdout } = await knos(place, 'unshare', '--with', 'bob')
    expect(stdout)
      .to.match(/Unshared src\/api from .*bob/)
      .and.include(`knos leave ${old}`)
  })
})
