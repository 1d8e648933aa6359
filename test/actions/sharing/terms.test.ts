import { expect } from 'chai'
import { previewShare } from '../../../src/actions/sharing/preview-share'
import { share } from '../../../src/actions/sharing/share'
import { unshare } from '../../../src/actions/sharing/unshare'
import { status } from '../../../src/actions/status'
import { DAY } from '../../../src/text/time'
import { randomAddress } from '../../support/chain'
import { knos } from '../../support/cli'
import { failsWith } from '../../support/rejection'
import { ledgerFiles, ledgerProject } from '../../support/sharing'

describe('sharing a folder again', () => {
  const reader = randomAddress()
  const FIRST = { commits: 'strict', sessions: true, branch: 'release' }
  let { repo, machine, owner, agent, place } = {} as ReturnType<typeof ledgerProject>
  let ends: string
  const shareSrc = (more = {}) => share(owner, { folders: ['src'], reader, ...more })
  const terms = async () => (await status(owner)).shares[0]
  const brief = ({ changes }) => changes.map(({ term, from, to }) => `${term}: ${from} > ${to}`)
  beforeEach(async () => {
    ;({ repo, machine, owner, agent, place } = ledgerProject())
    repo.git('branch', 'release')
    const first = await shareSrc({ ...FIRST, duration: '2w', name: 'con' })
    expect(first.changes).to.eql([])
    ends = first.expiresAt
  })
  afterEach(() => owner.close())

  it('changes the one term that is given, says so, and keeps every other', async () => {
    const expected = { ...FIRST, readerName: 'con', expiresAt: ends }
    const steps = [
      [{ commits: 'touching' }, { commits: 'touching' }, 'commits: strict > touching'],
      [{ public: true }, {}, 'public: no > yes'],
      [{ name: 'connie' }, { readerName: 'connie' }, 'name: con > connie'],
      [{ branch: 'main' }, { branch: 'main' }, 'branch: release > main'],
      [{ sessions: false }, { sessions: false }, 'facts: all > approved', 'sessions: shared > not shared'],
      [{ duration: 'never' }, { expiresAt: null }, `expiry: ${ends} > never`],
    ] as const
    for (const [given, changed, ...said] of steps) {
      machine.advance(DAY)
      expect(brief(await previewShare(owner, { folders: ['src'], reader, ...given }))).to.eql(said)
      expect(brief(await shareSrc(given))).to.eql(said)
      expect(await terms()).to.include(Object.assign(expected, changed))
    }
  })

  it('still ends when it was first meant to, and is then renewed only with a time', async () => {
    expect(await shareSrc({ commits: 'touching' })).to.include({ expiresAt: ends, transaction: null })
    machine.advance(15 * DAY)
    await failsWith('bad_duration', shareSrc({ commits: 'related' }))
    expect(await ledgerFiles(agent, { onBehalfOf: reader })).to.equal('not_shared')
    await shareSrc({ duration: '1d' })
    expect(await terms()).to.include({ ...FIRST, commits: 'touching', state: 'active' })
  })

  it('puts every term back to its default when none is given, and prints each', async () => {
    const { stdout } = await knos(place, 'share', 'src', '--with', 'con')
    for (const said of [`${ends} → never`, 'strict → related', 'shared → not shared', 'release → main'])
      expect(stdout).to.include(said)
    expect(await terms()).to.include({ expiresAt: null, commits: 'related', sessions: false, branch: 'main' })
  })

  it("keeps each folder's own terms, and none of a share that was ended", async () => {
    const both = await shareSrc({ folders: ['src', 'docs'], commits: 'touching' })
    expect(both.expiries).to.eql({ src: ends, docs: null })
    expect((await status(owner)).shares.map(({ sessions }) => sessions)).to.eql([false, true])
    await unshare(owner, { reader })
    await shareSrc({ duration: '1d' })
    expect(await terms()).to.include({ commits: 'related', sessions: false, branch: 'main' })
  })

  it('refuses a second value for a flag that decides who gets what, and does nothing', async () => {
    const [a, b] = [randomAddress(), randomAddress()]
    const before = (await status(owner)).shares
    const commands = [
      `share . --with ${a} --with ${b} --name a`,
      'share src --with con --for 1d --for=never',
      'share src --with con --no-sessions --sessions',
      `unshare src --with ${a} --with con`,
      '--network local sell src --dry-run --network 31337',
      'remember Figs --about src/.env --about docs',
    ]
    for (const command of commands) {
      const { code, stderr } = await knos(place, ...command.split(' '))
      expect([code, /Nothing was done/.test(stderr)], command).to.eql([1, true])
    }
    expect((await status(owner)).shares).to.eql(before)
    expect((await knos(place, 'share', 'src', '--with', 'con', '--with', 'con', '--dry-run')).code).to.equal(
      0,
    )
    expect((await knos(place, 'ask', 'ledger', '-n', '1', '-n', '2')).code).to.equal(0)
  })
})
