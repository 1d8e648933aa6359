import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { checkoutOf } from '../../../src/access/admit'
import { ask } from '../../../src/actions/ask'
import { claim } from '../../../src/actions/claim'
import { addPrivate } from '../../../src/actions/privacy/add-private'
import { purge } from '../../../src/actions/purge'
import { remember } from '../../../src/actions/remember'
import { audit } from '../../../src/actions/sharing/audit'
import { grants } from '../../../src/actions/sharing/grants'
import { previewShare } from '../../../src/actions/sharing/preview-share'
import { purgeAudit } from '../../../src/actions/sharing/purge-audit'
import { share } from '../../../src/actions/sharing/share'
import { unshare } from '../../../src/actions/sharing/unshare'
import { verify } from '../../../src/actions/sharing/verify'
import { verifyAudit } from '../../../src/actions/sharing/verify-audit'
import { who } from '../../../src/actions/sharing/who'
import { status } from '../../../src/actions/status'
import { withChain } from '../../../src/chain/chain'
import { unlockWallet } from '../../../src/chain/wallet/wallet'
import { writeGrants } from '../../../src/chain/write-grants'
import { keysHome } from '../../../src/machine'
import { DAY } from '../../../src/text/time'
import { randomAddress, randomId } from '../../support/chain'
import { asAgent, scratchProject } from '../../support/project'
import { failsWith } from '../../support/rejection'
import { ledgerFiles, ledgerProject, SRC_FILES } from '../../support/sharing'

describe('sharing on one machine', () => {
  const reader = randomAddress()
  let { repo, machine, owner, agent } = {} as ReturnType<typeof ledgerProject>
  beforeEach(() => {
    ;({ repo, machine, owner, agent } = ledgerProject())
  })
  afterEach(() => owner.close())
  const shareSrc = (more = {}) => share(owner, { folders: ['src'], reader, ...more })
  const seen = (onBehalfOf: string = reader, context = agent) => ledgerFiles(context, { onBehalfOf })

  describe('share', () => {
    it('opens a folder to one reader, and no folder that merely starts the same', async () => {
      expect(await seen()).to.equal('not_shared')
      const shared = await shareSrc()
      expect(shared).to.include({
        network: 'local',
        chainId: 31337,
        reader,
        explorerUrl: null,
        expiresAt: null,
      })
      expect(shared.join).to.equal(`knos join http://127.0.0.1:5667 --owner ${shared.owner}`)
      expect(await seen(` ${reader.toLowerCase()} `)).to.deep.equal(SRC_FILES)
      expect(await seen(randomAddress())).to.equal('not_shared')
    })

    it('sends one transaction for all its folders, and none for terms that stand', async () => {
      const first = await shareSrc()
      const both = await shareSrc({ folders: ['docs', 'src-old'] })
      expect(both.blockNumber).to.equal(first.blockNumber + 1)
      expect(await shareSrc()).to.deep.include({ transaction: null, folders: first.folders })
      expect(await shareSrc({ commits: 'strict' })).to.include({ transaction: null })
      expect((await status(owner)).shares.find(({ path }) => path === 'src')).to.include({
        commits: 'strict',
      })
    })

    it('takes a folder however it is typed', async () => {
      const { folders } = await shareSrc({ folders: ['./src/', 'src\\', join(repo.root, 'src')] })
      expect(folders.map(({ path }) => path)).to.deep.equal(['src'])
      const fromBelow = await share(
        { ...owner, cwd: join(repo.root, 'src/api') },
        { folders: ['..'], reader },
      )
      expect(fromBelow.folders).to.deep.equal(folders)
    })

    it('keeps the name off the chain unless it is made public', async () => {
      const sent = async (more: object) => {
        const { transaction } = await shareSrc({ folders: ['src-old'], ...more })
        const call = { method: 'eth_getTransactionByHash', params: [transaction] }
        const { input } = await withChain(machine, { name: 'local', rpcUrls: [] }, ({ network }) =>
          network.request(call),
        )
        return Buffer.from(input.slice(2), 'hex').includes('src-old')
      }
      expect([await sent({}), await sent({ public: true })]).to.deep.equal([false, true])
      expect(await shareSrc({ folders: ['src-old'], public: true })).to.include({ transaction: null })
    })

    it('keeps apart two repos that both have src', async () => {
      const other = scratchProject({ 'src/a.md': 'Another ledger.\n' }, machine)
      const ours = await shareSrc()
      expect(await seen(reader, other.agent)).to.equal('not_shared')
      const theirs = await share(other.owner, { folders: ['src'], reader })
      expect(theirs.folders[0].folderId).not.to.equal(ours.folders[0].folderId)
      await unshare(other.owner, { folders: ['src'], reader })
      expect(await seen()).to.deep.equal(SRC_FILES)
    })

    it('warns when the shared branch has gone', async () => {
      repo.git('branch', 'release')
      await shareSrc({ branch: 'release' })
      repo.git('branch', '-D', 'release')
      expect((await status(owner)).shares[0].warning).to.include('branch release is gone')
    })

    it('warns a day before a grant expires, then ends it, and renews it', async () => {
      const warning = async () => (await status(owner)).shares[0].warning
      await shareSrc({ duration: '7d' })
      expect(await warning()).to.equal(null)
      machine.advance(6.5 * DAY)
      expect(await warning()).to.include('within a day')
      expect(await seen()).to.deep.equal(SRC_FILES)
      machine.advance(DAY)
      expect(await warning()).to.include('expired')
      expect(await seen()).to.equal('not_shared')
      expect(await verify(owner, { folder: 'src', reader })).to.include({ live: false })
      await shareSrc()
      expect(await seen()).to.deep.equal(SRC_FILES)
    })

    it('says what will be visible, and what will not and why', async () => {
      repo.commit('Round the ledger up', { 'src/billing.md': 'The ledger rounds up.\n' })
      repo.commit('Touch two folders', {
        'src/api/routes.md': 'Two routes.\n',
        'src-old/billing.md': 'Old.\n',
      })
      repo.write({ 'src/draft.md': 'Unfinished.\n' })
      await remember(owner, { fact: 'Billing is in cents.', paths: ['src/billing.md'] })
      await remember(agent, { fact: 'Routes are cached for a minute.', paths: ['src/api/routes.md'] })
      const { visible, hidden, files } = await previewShare(owner, { folders: ['src'] })
      expect(files).to.deep.equal(SRC_FILES)
      expect(visible).to.deep.equal({ file: 2, commit: 1, fact: 1, session: 0 })
      expect(hidden.map(({ kind, count, reason }) => `${count} ${kind}: ${reason}`)).to.deep.equal([
        '1 file: not committed on main',
        '1 file: private',
        '1 commit: other folders changed too (see --commits)',
        '1 commit: private',
        '1 fact: not approved by you (see --sessions)',
      ])
    })

    it('refuses bad input before it makes a wallet or a record', async () => {
      mkdirSync(join(repo.root, 'empty'))
      symlinkSync('src', join(repo.root, 'link'))
      const refusals = [
        ['bad_address', { reader: '0x1234' }],
        ['bad_address', { reader: 'bob' }],
        ['bad_name', { name: 'bob.eth' }],
        ['outside_repo', { folders: ['../elsewhere'] }],
        ['not_a_folder', { folders: ['SRC'] }],
        ['not_a_folder', { folders: ['src/billing.md'] }],
        ['not_a_folder', { folders: ['link'] }],
        ['empty', { folders: [] }],
        ['too_large', { folders: Array(51).fill('src') }],
        ['bad_duration', { duration: 'soon' }],
        ['bad_duration', { duration: '0s' }],
        ['bad_option', { commits: 'all' }],
        ['no_branch', { branch: 'nope' }],
      ] as const
      for (const [code, more] of refusals) await failsWith(code, shareSrc(more))
      await failsWith('owner_only', share(agent, { folders: ['src'], reader }))
      expect(readdirSync(machine.home)).to.deep.equal(['.knos'])
      expect(await status(owner)).to.deep.include({ network: null, shares: [] })
      expect((await previewShare(owner, { folders: ['empty'] })).files).to.deep.equal([])
    })
  })

  describe('a read on behalf of a teammate', () => {
    it('asks the chain each time, so a grant revoked from elsewhere ends at once', async () => {
      const [{ folderId }] = (await shareSrc()).folders
      expect(await seen()).to.deep.equal(SRC_FILES)
      await withChain(machine, { name: 'local', rpcUrls: [] }, (chain) =>
        writeGrants(chain, unlockWallet(machine), [{ kind: 'unshare', reader, folderId }]),
      )
      expect(await seen()).to.equal('not_shared')
    })

    it('asks the owner whose grant to verify, and does not deny that there is one', async () => {
      await shareSrc()
      expect((await failsWith('not_shared', verify(owner, { folder: 'src' }))).message).to.include(
        'No reader was named',
      )
    })

    it('needs no key, and takes a nickname', async () => {
      await shareSrc({ name: 'Bob' })
      await failsWith('bad_name', shareSrc({ reader: randomAddress(), name: 'bob' }))
      rmSync(keysHome(machine), { recursive: true })
      expect(await seen('bob')).to.deep.equal(SRC_FILES)
      expect(await verify(owner, { folder: 'src', reader: 'bob' })).to.include({ live: true, reader })
      expect((await grants(owner)).grants).to.have.length(1)
    })

    it('fails closed on a value that is no address', async () => {
      await shareSrc()
      for (const typed of ['', ' ', 'someone', reader.slice(0, -1)])
        await failsWith('bad_address', seen(typed))
      expect(await seen('unknown.base.eth')).to.equal('not_shared')
    })

    it('is still bound by claims', async () => {
      await shareSrc()
      await claim(asAgent(owner, 'other'), { topic: 'ledger' })
      expect(await seen()).to.equal('withheld')
    })
  })

  describe('unshare', () => {
    it('ends the grant here and on the chain, and can be run again', async () => {
      const { folders } = await shareSrc({ folders: ['src', 'docs'] })
      const result = await unshare(owner, { folders: ['src'], reader })
      expect(result.folders).to.deep.equal([{ ...folders[0], reader }])
      expect(await seen()).to.deep.equal(['docs/guide.md'])
      expect(await verify(owner, { folder: 'src', reader })).to.include({ live: false, here: 'revoked' })
      expect(await unshare(owner, { folders: ['src'], reader })).to.deep.include({
        transaction: null,
        folders: result.folders,
      })
      expect((await unshare(owner, { reader })).folders.map(({ path }) => path)).to.deep.equal(['docs'])
      expect(await ask(agent, { question: 'ledger', onBehalfOf: reader })).to.deep.equal({
        status: 'not_shared',
        answers: [],
        held: [],
        message: 'Nothing shared with you.',
      })
    })

    it("says when a parent's grant still covers the folder", async () => {
      await shareSrc()
      await failsWith('still_covered', unshare(owner, { folders: ['src/api'], reader }))
      await shareSrc({ folders: ['src/api'] })
      const { stillCovered } = await unshare(owner, { folders: ['src/api'], reader })
      expect(stillCovered).to.deep.equal([{ path: 'src/api', by: 'src' }])
      expect(await verify(owner, { folder: 'src/api', reader })).to.include({ live: true, path: 'src' })
    })

    it('says when a folder inside keeps a grant of its own', async () => {
      await shareSrc({ folders: ['src', 'src/api', 'src-old'] })
      const notices: string[] = []
      await unshare({ ...owner, onNotice: (notice) => notices.push(notice) }, { folders: ['src'], reader })
      expect(notices).to.deep.equal(['They can still read src/api, which has a grant of its own.'])
    })

    it('does not pass over a misspelt folder', async () => {
      await shareSrc()
      await failsWith('not_shared', unshare(owner, { folders: ['scr'], reader }))
      expect(await seen()).to.deep.equal(SRC_FILES)
      await failsWith('not_shared', unshare(owner, { folders: ['src', 'dcos'], reader }))
      expect(await seen()).to.equal('not_shared')
      for (const parameters of [{}, { all: true, folders: ['src'] }])
        await failsWith('usage', unshare(owner, parameters))
    })

    it("revokes all from the chain's lists, after the repo's knos folder is deleted", async () => {
      const another = randomAddress()
      await shareSrc({ folders: ['src', 'docs'] })
      await shareSrc({ reader: another })
      const { folder } = checkoutOf(owner)
      owner.close()
      rmSync(folder, { recursive: true })

      expect((await grants(owner)).grants.map(({ path }) => path)).to.deep.equal([null, null, null])
      expect((await unshare(owner, { all: true, reader })).folders).to.have.length(2)
      expect((await grants(owner)).grants.map((grant) => grant.reader)).to.deep.equal([another])
      await unshare(owner, { all: true })
      expect((await grants(owner)).grants).to.be.empty
    })

    it('stops reads even when the key that could revoke is gone', async () => {
      const { owner: granter } = await shareSrc()
      machine.env.KNOS_PRIVATE_KEY = randomId()
      const { leftOnChain } = await unshare(owner, { folders: ['src'], reader })
      expect(leftOnChain).to.deep.equal([{ path: 'src', network: 'local', owner: granter }])
      expect(await seen()).to.equal('not_shared')
    })
  })

  it('explains who can see a path', async () => {
    await shareSrc()
    await addPrivate(owner, { path: 'src/api' })
    repo.write({ 'src/draft.md': 'Unfinished.\n' })
    const sees = async (path: string) => {
      const { agents, teammates } = await who(owner, { path })
      return [agents, ...teammates].map(({ sees, reason }) => `${sees}: ${reason}`)
    }
    expect(await sees('src/billing.md')).to.deep.equal([
      'true: no private rule matches it',
      'true: the grant of src, as committed on main',
    ])
    expect(await sees('src-old')).to.deep.equal(['true: no private rule matches it'])
    expect(await sees('src/.env')).to.deep.equal(Array(2).fill('false: the private rule .env matches it'))
    expect((await sees('src/draft.md'))[1]).to.equal(
      'false: src is granted, but this is not committed on main',
    )
    expect((await sees('src'))[0]).to.equal('true: all but 2 private files')
  })

  describe('the audit trail', () => {
    it("journals a teammate's reads, allowed or denied, and only counts a stranger's", async () => {
      const { blockNumber } = await shareSrc({ name: 'bob' })
      const { answers } = await ask(agent, { question: 'ledger route', onBehalfOf: reader })
      await unshare(owner, { reader })
      await ask(agent, { question: 'quokka', onBehalfOf: reader })
      await seen(randomAddress())

      const { entries, strangers } = await audit(owner, { reader: 'bob' })
      expect(entries[1]).to.deep.include({
        reader,
        question: 'ledger route',
        outcome: 'allowed',
        blockNumber,
        answers: answers.map(({ id }) => id),
      })
      expect(entries[0]).to.deep.include({ question: 'quokka', outcome: 'denied', answers: [] })
      expect([entries.length, strangers]).to.deep.equal([2, 1])
      expect((await ask(owner, { question: 'quokka' })).status).to.equal('nothing')
    })

    it('serves nothing if the read cannot be journalled', async () => {
      await shareSrc()
      checkoutOf(owner).access.exec(
        "CREATE TRIGGER full BEFORE INSERT ON audit BEGIN SELECT raise(FAIL, 'disk full'); END",
      )
      expect(await seen().catch(String)).to.include('disk full')
    })

    it('loses purged text from its files, and still verifies', async () => {
      await shareSrc()
      const { id } = await remember(owner, { fact: 'The vault phrase is wombat.' })
      for (const question of ['Is it true? The vault phrase is wombat.', 'numbat'])
        await ask(agent, { question, onBehalfOf: reader })
      await purge(owner, { id })
      await failsWith('unknown_id', purgeAudit(owner, { entries: [2, 3] }))
      await purgeAudit(owner, { entries: [2] })

      const { folder } = checkoutOf(owner)
      expect(await verifyAudit(owner)).to.include({ intact: true, entries: 2, purged: 2 })
      for (const file of ['access.db', 'access.db-wal'])
        expect(readFileSync(join(folder, file), 'latin1')).not.to.match(/wombat|numbat/)
    })
  })
})
