import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import {
  addPrivate,
  approveFacts,
  ask,
  audit,
  type Context,
  forget,
  listFacts,
  point,
  purge,
  remember,
  share,
  show,
  status,
  unshare,
} from '../../src'
import { checkoutOf, type LocalContext } from '../../src/access/admit'
import { resumeShares } from '../../src/actions/backup/resume-shares'
import { verifyAudit } from '../../src/actions/sharing/verify-audit'
import { addToWorkspace } from '../../src/actions/workspaces/add-to-workspace'
import { ensureWallet, findWallet } from '../../src/chain/wallet/wallet'
import { knosHome } from '../../src/machine'
import { listProjectFolders } from '../../src/project/folder'
import { deletePeer, listPeers, savePeer } from '../../src/sharing/machine-database'
import type { ShareStatus } from '../../src/sharing/sharing-status'
import { restoreFixture } from '../compat/fixture'
import { randomAddress } from '../support/chain'
import { talk } from '../support/clones'
import { scratchProject, textsOf } from '../support/project'
import { scratchDir } from '../support/scratch'
import { filesHolding, storedFacts, storeFile } from '../support/store-files'
import { backUp, FILES, lose, origin, restoreOn, useLaptops } from './world'

describe('restoring a backup', () => {
  const laptop = useLaptops()
  const reader = randomAddress()
  const inSrc = { paths: ['src/billing.md'] }
  const SHOWN = ['The ledger is in cents', 'The ledger rounds half up.']
  let url: string

  const told = async (context: Context) =>
    (await ask(context, { question: 'ledger', onBehalfOf: reader })).answers
      .map(({ text }) => text.trim())
      .sort()
  const statuses = async (context: Context) =>
    (await resumeShares(context)).shares.map(({ status }) => status)

  /** A machine with a private rule, facts, a session that no command has read, and a share that was used. */
  async function inUse() {
    const old = laptop()
    const shop = old.clone(url)
    await addPrivate(shop.owner, { path: 'hr' })
    await point(shop.owner)
    const fact = await remember(shop.owner, { fact: 'The ledger is in cents', ...inSrc })
    const personal = await remember(shop.owner, { fact: 'I like medlars', personal: true })
    await addToWorkspace(shop.owner, { name: 'épicerie' })
    await remember(shop.owner, { fact: 'Every repo uses pnpm', workspace: true })
    await share(shop.owner, { folders: ['src'], reader })
    expect(await told(shop.owner)).to.eql(SHOWN)
    talk(shop.owner, 'We dropped Redis for its licence')
    return { ...old, shop, fact, personal, file: (await backUp(old.context)).file }
  }

  before(() => {
    url = origin()
  })

  describe('on another machine', () => {
    let old: Awaited<ReturnType<typeof inUse>>
    let hashes: string[]
    const hashesIn = async (owner: Context) => (await audit(owner)).entries.map(({ hash }) => hash)

    before(async () => {
      old = await inUse()
      hashes = await hashesIn(old.shop.owner)
      lose(old.shop)
    })

    it('gives a later clone its memory and rules at once, and its shares when the owner says so', async () => {
      const fresh = laptop()
      const { projects, paused, keys } = await restoreOn(fresh.context, old.file)
      expect(projects[0]).to.include({
        name: 'shop',
        facts: 1,
        sessions: 1,
        rules: 1,
        shares: 1,
        checkout: null,
      })
      expect(paused.map(({ path }) => path)).to.eql(['src'])
      expect(keys).to.eql([{ name: 'wallet', address: findWallet(old.machine)?.address, status: 'restored' }])
      expect(await statuses(fresh.context)).to.eql(['waiting'])
      fresh.context.close()
      expect(filesHolding(fresh.machine, 'closed monthly')).to.eql([])

      const { owner, agent } = fresh.clone(url)
      expect(await textsOf(agent, 'walnut')).to.eql([])
      expect(await textsOf(owner, 'walnut')).to.have.length(1)
      expect(await textsOf(agent, 'redis')).to.eql(['We dropped Redis for its licence'])
      expect(await textsOf(agent, 'medlars')).to.have.length(1)
      expect(await textsOf(agent, 'pnpm')).to.have.length(1)
      expect(await hashesIn(owner)).to.eql(hashes)
      expect(await told(owner)).to.eql([])
      expect((await status(owner)).shares[0]?.warning).to.include('knos restore --shares')

      expect(await statuses(owner)).to.eql(['resumed'])
      await remember(owner, { fact: 'The ledger skips Sundays', ...inSrc })
      expect(await told(owner)).to.eql([...SHOWN, 'The ledger skips Sundays'])
      expect(await verifyAudit(owner)).to.include({ intact: true })
    })

    it('merges with the memory of a clone that was used first, and keeps that out of the share', async () => {
      const fresh = laptop()
      const { owner, agent } = fresh.clone(url)
      await remember(owner, { fact: 'The ledger skips Sundays', ...inSrc })
      await remember(owner, { fact: 'I like sloes', personal: true })
      expect(await textsOf(agent, 'walnut')).to.have.length(1)

      expect((await restoreOn(fresh.context, old.file)).projects[0]).to.include({ merged: true })
      expect(listProjectFolders(fresh.machine)).to.have.length(1)
      expect(await textsOf(agent, 'walnut')).to.eql([])
      for (const word of ['cents', 'Sundays', 'redis', 'sloes', 'medlars', 'pnpm'])
        expect(await textsOf(agent, word), word).to.have.length(1)
      expect(await hashesIn(owner)).to.eql(hashes)
      expect((await resumeShares(owner)).shares[0]?.note).to.include('stay outside it')
      expect(await told(owner)).to.eql(SHOWN)
    })

    it('keeps the wallet, the shares and the purges of a machine that has its own', async () => {
      const fresh = laptop()
      const { owner } = fresh.clone(url)
      await purge(owner, await remember(owner, { fact: 'The ledger is in cents', ...inSrc }))
      await share(owner, { folders: ['docs'], reader })
      const wallet = findWallet(fresh.machine)

      expect((await restoreOn(fresh.context, old.file)).keys[0]).to.include({ status: 'different' })
      expect(findWallet(fresh.machine)).to.eql(wallet)
      expect(await textsOf(owner, 'redis')).to.have.length(1)
      // Its local network is another, and never had that grant.
      expect(await statuses(owner)).to.eql(['ended'])
      expect(await told(owner)).to.eql(['The ledger is closed monthly.'])
      expect(await verifyAudit(owner)).to.include({ intact: true })
      fresh.context.close()
      expect(filesHolding(fresh.machine, 'in cents')).to.eql([])
    })

    it('has a fork that was here follow the rules, and never serves a share from it', async () => {
      const fresh = laptop()
      const { owner, agent, repo } = fresh.clone(url)
      repo.git('remote', 'set-url', 'origin', 'file:///forks/shop')
      expect(await textsOf(agent, 'walnut')).to.have.length(1)
      const [project] = (await restoreOn(fresh.context, old.file)).projects
      expect([await textsOf(agent, 'walnut'), await textsOf(agent, 'redis')]).to.eql([[], []])

      await point(owner, { join: project?.folder })
      expect(await textsOf(agent, 'redis')).to.have.length(1)
      expect(await statuses(owner)).to.eql(['waiting'])
    })
  })

  describe('on the machine that made it', () => {
    it('undoes no later unshare, purge, forgetting or leaving', async () => {
      const { context, machine, shop, fact, personal } = await inUse()
      const { owner } = shop
      savePeer(machine, { owner: reader, name: 'bo', url: 'http://127.0.0.1:1', folders: [], networks: [] })
      const doubtful = await remember(owner, { fact: 'Refunds take a fortnight' })
      const { file } = await backUp(context)
      await approveFacts(owner, { ids: [doubtful.id], revoke: true })
      await purge(owner, fact)
      await purge(owner, personal)
      await forget(owner, { id: (await ask(owner, { question: 'redis' })).answers[0].id })
      await unshare(owner, { folders: ['src'], reader })
      deletePeer(machine, reader)

      expect((await restoreOn(context, file)).paused).to.eql([])
      expect([await told(owner), await textsOf(owner, 'redis'), listPeers(machine)]).to.eql([[], [], []])
      expect(await verifyAudit(owner)).to.include({ intact: true })
      expect((await listFacts(owner)).facts.find(({ id }) => id === doubtful.id)).to.include({
        approved: false,
      })
      context.close()
      for (const word of ['in cents', 'medlars']) expect(filesHolding(machine, word)).to.eql([])
    })

    it("brings back a deleted memory, and believes the chain's later unshare", async () => {
      const { context, shop, file } = await inUse()
      await unshare(shop.owner, { folders: ['src'], reader })
      const { folder } = checkoutOf(shop.owner as LocalContext)
      context.close()
      rmSync(folder, { recursive: true })

      await restoreOn(context, file)
      expect(await textsOf(shop.agent, 'ledger')).to.have.length(3)
      expect(await textsOf(shop.owner, 'start the project')).to.have.length(1)
      expect(await statuses(shop.owner)).to.eql(['ended'])
      expect(await told(shop.owner)).to.eql([])
    })
  })

  it("takes a later backup's reads, narrower terms and purges on top of an earlier one's", async () => {
    const old = await inUse()
    const fresh = laptop()
    await restoreOn(fresh.context, old.file)
    await told(old.shop.owner)
    await purge(old.shop.owner, old.fact)
    await share(old.shop.owner, { folders: ['src'], reader, commits: 'strict' })
    const trail = await verifyAudit(old.shop.owner)
    const { file } = await backUp(old.context)
    lose(old.shop)

    expect((await restoreOn(fresh.context, file)).paused.map(({ commits }) => commits)).to.eql(['strict'])
    const { owner } = fresh.clone(url)
    expect(await verifyAudit(owner)).to.eql(trail)
    expect(await statuses(owner)).to.eql(['resumed'])
    expect(await told(owner)).to.eql(['The ledger rounds half up.'])
  })

  it('keeps the commits of a squashed branch, which git has not', async () => {
    const old = laptop()
    const first = old.clone(origin())
    const { repo, owner } = first
    repo.git('switch', '-qc', 'queue')
    const sha = repo.commit('Use SQS, because Rabbit lost messages', { 'src/queue.md': 'One queue.\n' })
    repo.commit('Tidy', { 'src/queue.md': 'A queue.\n' })
    await point(owner)
    repo.git('switch', '-q', 'main')
    repo.git('merge', '-q', '--squash', 'queue')
    repo.commit('Add a queue')
    repo.git('branch', '-qD', 'queue')
    repo.git('push', '-q', 'origin', 'main')
    const remote = repo.git('remote', 'get-url', 'origin')
    const { file } = await backUp(old.context)
    lose(first)

    const fresh = laptop()
    await restoreOn(fresh.context, file)
    const second = fresh.clone(remote)
    expect(await textsOf(second.agent, 'rabbit')).to.eql(['Use SQS, because Rabbit lost messages'])
    expect((await show(second.agent, { ref: sha })).status).to.equal('answered')
  })

  it('knows a repo with no origin that was copied over, and holds no key unless asked', async () => {
    const old = scratchProject(FILES)
    await remember(old.owner, { fact: 'The ledger is in cents' })
    ensureWallet(old.machine)
    const { file, lacksWallet } = await backUp(old.owner, false)
    const root = join(scratchDir('copy'), 'shop')
    cpSync(old.repo.root, root, { recursive: true })
    lose(old)

    const fresh = laptop()
    await restoreOn(fresh.context, file)
    expect(await textsOf({ ...fresh.context, cwd: root }, 'cents')).to.have.length(1)
    expect([lacksWallet, findWallet(fresh.machine)]).to.eql([true, undefined])
  })

  it('takes what the first release stored, and its shares show what they did', async () => {
    const release = restoreFixture('format-1')
    const { file } = await backUp(release)
    const [facts, trail] = [await storedFacts(release), await verifyAudit(release)]
    const { reader } = (await status(release)).shares.find(({ state }) => state === 'active') as ShareStatus
    const seen = async (context: Context) =>
      (await ask(context, { question: 'ledger', onBehalfOf: reader })).answers.map(({ id }) => id)
    const shown = await seen(release)
    release.close()
    const root = join(scratchDir('copy'), 'shop')
    cpSync(release.cwd, root, { recursive: true })
    rmSync(release.cwd, { recursive: true })

    const fresh = laptop()
    const owner = { ...fresh.context, cwd: root }
    await restoreOn(owner, file)
    expect([await storedFacts(owner), await verifyAudit(owner), await seen(owner)]).to.eql([facts, trail, []])
    await resumeShares(owner)
    expect(await seen(owner))
      .to.eql(shown)
      .and.not.eql([])
  })

  it('goes on past a damaged memory, and says which it lacks', async () => {
    const { owner, machine } = scratchProject(FILES)
    await remember(owner, { fact: 'The ledger is in cents' })
    await remember(owner, { fact: 'I like medlars', personal: true })
    owner.close()
    const path = storeFile(machine, 'memory.db')
    writeFileSync(path, readFileSync(path).fill(7, 0, 8192))
    const { failures, projects, personalFacts } = await backUp(owner)
    expect([failures.map(({ code }) => code), projects, personalFacts]).to.eql([['store_damaged'], [], 1])
    expect(existsSync(join(knosHome(machine), 'staging'))).to.equal(false)
  })
})
