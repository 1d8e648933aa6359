// Each command runs in a mount namespace of its own, on a real filesystem that holds a copy of the home.
import { spawnSync } from 'node:child_process'
import { expect } from 'chai'
import { checkoutOf } from '../../src/access/admit'
import { claim } from '../../src/actions/claim'
import { point } from '../../src/actions/point'
import { remember } from '../../src/actions/remember'
import { share } from '../../src/actions/sharing/share'
import { knosHome } from '../../src/machine'
import { addRule } from '../../src/store/access/rules'
import { randomAddress } from '../support/chain'
import { BIN } from '../support/cli'
import { scratchDir } from '../support/scratch'
import { ledgerProject } from '../support/sharing'

const DISKS = {
  roomy: 'true',
  full: 'cat /dev/zero > "$KNOS_HOME/filler" 2>/dev/null',
  'nearly full':
    'head -c 140000 /dev/zero > "$KNOS_HOME/room"; cat /dev/zero > "$KNOS_HOME/filler" 2>/dev/null; rm "$KNOS_HOME/room"',
  'read-only': 'mount -o remount,ro,bind "$KNOS_HOME"',
}

describe('a real disk that takes no more', () => {
  const reader = randomAddress()
  let { repo, machine, owner, place } = {} as ReturnType<typeof ledgerProject>
  before(function () {
    if (spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', scratchDir()]).status !== 0) this.skip()
  })
  beforeEach(async () => {
    ;({ repo, machine, owner, place } = ledgerProject())
    await remember(owner, { fact: 'Pelicans nest here' })
    await point(owner)
  })

  function run(disk: keyof typeof DISKS, args: string[], input = '') {
    owner.close()
    const script = `mount -t tmpfs -o size=8m none "$KNOS_HOME" && cp -a "$0/." "$KNOS_HOME"; ${DISKS[disk]}; exec "$@"`
    const command = ['-rm', 'sh', '-c', script, knosHome(machine), process.execPath, BIN, ...args]
    const env = { ...place.env, KNOS_HOME: scratchDir('disk') }
    return spawnSync('unshare', command, { cwd: place.cwd, env, input, encoding: 'utf8' }).stdout
  }
  const json = (disk: keyof typeof DISKS, ...args: string[]) => JSON.parse(run(disk, [...args, '--json']))
  function search(disk: keyof typeof DISKS, more = {}) {
    const hello = {
      protocolVersion: '2025-06-18',
      capabilities: {},
      clientInfo: { name: 'agent', version: '1' },
    }
    const messages = [
      { id: 1, method: 'initialize', params: hello },
      {
        id: 2,
        method: 'tools/call',
        params: { name: 'search', arguments: { query: 'ledger rounds', ...more } },
      },
    ]
    return run(
      disk,
      ['mcp'],
      messages.map((each) => `${JSON.stringify({ jsonrpc: '2.0', ...each })}\n`).join(''),
    )
  }

  for (const disk of ['full', 'nearly full'] as const)
    it(`answers from what is stored when it is ${disk}, and says when that is behind`, async () => {
      await claim(owner, { topic: 'ledger' })
      repo.write({ 'src/billing.md': 'The ledger rounds to even, as bankers do.\n'.repeat(300) })
      const { answers, behind } = json(disk, 'ask', 'ledger rounds half up')
      expect([answers[0].text, behind]).to.eql(['The ledger rounds half up.', true])
      expect(json(disk, 'status').behind).to.equal(true)
    })

  it('acknowledges no fact that it could not keep', () => {
    expect(json('full', 'remember', 'Pelicans fly south').error.code).to.equal('disk_full')
  })

  for (const disk of ['full', 'read-only'] as const)
    it(`is what doctor blames when it is ${disk}, and no database`, () => {
      const checks = json(disk, 'doctor').checks.filter(({ area }) => area === 'store')
      expect(checks.map(({ name }) => name)).to.eql(['folder', 'memory.db', 'access.db'])
      expect(checks.filter(({ status }) => status === 'failed').map(({ name }) => name)).to.eql(['folder'])
      expect(JSON.stringify(checks)).not.to.match(/--restore|--reset|aside/)
    })

  it('gives an agent nothing that a new private rule covers', () => {
    expect(search('full')).to.include('rounds half up')
    addRule(checkoutOf(owner).access, '/src')
    expect(search('full')).to.include('disk_full').and.not.include('rounds half up')
  })

  it('gives a teammate no read that it cannot audit, and no text that has left the branch', async () => {
    await share(owner, { folders: ['src'], reader })
    const asTeammate = { on_behalf_of: reader }
    expect(search('roomy', asTeammate)).to.include('rounds half up')
    expect(search('full', asTeammate)).to.include('disk_full').and.not.include('rounds half up')
    repo.commit('Drop billing', { 'src/billing.md': null })
    for (const disk of ['full', 'nearly full'] as const)
      expect(search(disk, asTeammate)).to.include('disk_full').and.not.include('rounds half up')
  })
})
