import { expect } from 'chai'
import { checkoutOf } from '../../../src/access/admit'
import { ask } from '../../../src/actions/ask'
import { approveFacts } from '../../../src/actions/facts/approve-facts'
import { remember } from '../../../src/actions/remember'
import { buy } from '../../../src/actions/selling/buy'
import { previewOffer } from '../../../src/actions/selling/preview-offer'
import { audit } from '../../../src/actions/sharing/audit'
import { grants } from '../../../src/actions/sharing/grants'
import { share } from '../../../src/actions/sharing/share'
import { who } from '../../../src/actions/sharing/who'
import { status } from '../../../src/actions/status'
import { sell } from '../../../src/server/sell'
import { HOUR, isoTime } from '../../../src/text/time'
import { randomAddress } from '../../support/chain'
import { knos, startKnos } from '../../support/cli'
import { scratchProject } from '../../support/project'
import { failsWith } from '../../support/rejection'

const FILES = {
  'lib/index.md': 'The ledger starts here.\n',
  'lib/billing.md': 'The ledger rounds half up.\n',
  'lib/api/routes.md': 'The ledger has one route.\n',
  'docs/guide.md': 'The ledger is closed monthly.\n',
}
const UNRELATED = { 'lib/index.md': 'Payroll keeps a second ledger, of salaries and bonuses.\n' }

describe('a folder that moves', () => {
  const reader = randomAddress()
  let { repo, machine, owner, agent, place } = {} as ReturnType<typeof scratchProject>
  beforeEach(async () => {
    ;({ repo, machine, owner, agent, place } = scratchProject(FILES))
    repo.commit('Round the ledger down', { 'lib/billing.md': 'The ledger rounds half down.\n' })
    await remember(owner, { fact: 'The ledger is in cents.', paths: ['lib'] })
  })
  afterEach(() => owner.close())
  const read = () => ask(agent, { question: 'ledger', limit: 50, onBehalfOf: reader })
  const texts = async () => (await read()).answers.map(({ text }) => text)
  const standing = async () => (await status(owner)).shares[0]
  const move = (from = 'lib', to = 'core', files = {}) => {
    repo.git('mv', from, to)
    repo.commit(`Rename ${from}`, files, isoTime(machine.now()))
  }

  describe('while it is shared', () => {
    let ends: string
    beforeEach(async () => {
      const terms = { name: 'con', duration: '2w', commits: 'strict' }
      ends = (await share(owner, { folders: ['lib'], reader, ...terms })).expiresAt
      expect(await texts()).to.include('The ledger starts here.')
    })

    const DEPARTURES: Record<string, [said: string, happen: () => unknown]> = {
      'is renamed': ['moved to core', () => move()],
      'is renamed, and another takes its name': [
        'moved to core',
        () => [move(), repo.commit('Start payroll', UNRELATED)],
      ],
      'is replaced in the commit that renames it': ['moved to core', () => move('lib', 'core', UNRELATED)],
      'is renamed twice': ['moved to engine', () => [move(), move('core', 'engine')]],
      'is renamed and replaced on a branch that is merged': [
        'moved to core',
        () => {
          repo.git('switch', '-qc', 'side')
          move()
          repo.commit('Start payroll', UNRELATED)
          repo.git('switch', '-q', 'main')
          repo.git('merge', '--no-ff', '-m', 'Merge', 'side')
        },
      ],
      'is deleted, and another takes its name': [
        'deleted',
        () => [repo.git('rm', '-r', 'lib'), repo.commit('Drop it'), repo.commit('Start payroll', UNRELATED)],
      ],
    }
    for (const [name, [said, happen]] of Object.entries(DEPARTURES))
      it(`suspends the share, and says so, when it ${name}`, async () => {
        happen()
        expect((await read()).status).to.equal('not_shared')
        const { state, warning } = await standing()
        expect(state).to.equal('suspended')
        expect(warning).to.include(said)
      })

    it('goes on through edits, moves within it, and a file that leaves', async () => {
      repo.commit(
        'Rewrite all',
        Object.fromEntries(Object.keys(FILES).map((path) => [path, `New ${path}\n`])),
      )
      move('lib/billing.md', 'docs/billing.md')
      move('lib/api', 'lib/http')
      expect(await standing()).to.include({ state: 'active' })
    })

    it('resumes when the move is reverted', async () => {
      move()
      expect(await standing()).to.include({ state: 'suspended' })
      repo.git('revert', '--no-edit', 'HEAD')
      expect(await texts()).to.include('The ledger starts here.')
    })

    it('suspends a share that noted no commit, as those of format 1 did not', async () => {
      checkoutOf(owner).access.run('DELETE FROM watches')
      machine.advance(HOUR)
      move('lib', 'core', UNRELATED)
      expect((await read()).status).to.equal('not_shared')
    })

    it('takes its terms, commits and facts along by the command offered, and nothing of its successor', async () => {
      move()
      machine.advance(HOUR)
      repo.commit('Start the payroll ledger', UNRELATED)
      await remember(owner, { fact: 'Bonuses have a ledger of their own.', paths: ['lib'] })
      const [, command] = /`knos (.*?)`/.exec((await standing()).warning)
      expect(command).to.equal('share core --with con --moved-from lib')
      expect((await knos(place, ...command.split(' '))).stdout).to.include('lib → core')

      expect((await status(owner)).shares).to.have.length(1)
      expect(await standing()).to.include({
        path: 'core',
        state: 'active',
        expiresAt: ends,
        commits: 'strict',
      })
      expect((await grants(owner)).grants.map(({ path }) => path)).to.eql(['core'])
      const expected = [
        ...['The ledger starts here.', 'The ledger rounds half down.', 'The ledger has one route.'],
        ...['Round the ledger down', 'The ledger is in cents.'],
      ]
      expect(await texts()).to.have.members(expected)

      await share(owner, { folders: ['core'], reader, commits: 'touching' })
      move('core', 'engine')
      await share(owner, { folders: ['engine'], reader, movedFrom: 'core' })
      repo.commit('Note the ledger', { 'engine/note.md': 'Noted\n', 'lib/bonuses.md': 'Bonuses\n' })
      expect(await texts()).to.have.members([...expected, 'Note the ledger'])
      expect(JSON.stringify(await read())).not.to.include('bonuses.md')
    })

    it('refuses to move a share that has not moved, or that they never had', async () => {
      for (const movedFrom of ['lib', 'lib/api'])
        await failsWith('not_moved', share(owner, { folders: ['docs'], reader, movedFrom }))
    })
  })

  describe('while it is on sale', () => {
    it('is shown by status, who and an approval, until the seller is killed', async () => {
      const { id } = await remember(agent, { fact: 'Routes are cached.', paths: ['lib/api'] })
      const { child, output, ended } = startKnos(place, ['sell', 'lib', '--port', '0', '--price', '0.05'])
      try {
        await new Promise((ready) =>
          child.stdout.on('data', () => /Selling at/.test(output.stdout) && ready(0)),
        )
        expect((await knos(place, 'status')).stdout).to.match(/On sale\n +lib +0\.05 USDC/)
        expect((await knos(place, 'who', 'lib/api')).stdout).to.match(/anyone who pays +yes/)
        expect((await who(owner, { path: 'docs' })).buyers).to.eql([])
        expect((await knos(place, 'facts', 'approve', id)).stdout).to.include(
          'Buyers get it too: lib is on sale',
        )
      } finally {
        child.kill('SIGKILL')
        await ended
      }
      expect((await status(owner)).sales).to.eql([])
      expect((await approveFacts(owner, { ids: [id] })).facts[0].onSale).to.eql([])
    })

    it('sells nothing of its successor, and can be sold again with its past', async () => {
      const { url, close } = await sell(owner, { folders: ['lib'], port: 0 })
      const question = { url, question: 'ledger' }
      try {
        expect((await buy(owner, question)).status).to.equal('answered')
        move('lib', 'core', UNRELATED)
        expect((await failsWith('seller_failed', buy(owner, question))).message).to.include(
          'suspended this offer',
        )
        expect((await audit(owner)).entries).to.have.length(1)
        const [{ state, warning }] = (await status(owner)).sales
        expect(state).to.equal('suspended')
        expect(warning).to.include('knos sell core --moved-from lib')
      } finally {
        await close()
      }
      const { visible } = await previewOffer(owner, { folders: ['core'], movedFrom: ['lib'] })
      expect(visible).to.eql({ file: 3, commit: 1, fact: 1, session: 0 })
    })
  })
})
