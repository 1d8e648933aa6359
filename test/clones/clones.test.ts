import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { addPrivate, ask, brief, type Context, claim, point, remember, removePrivate } from '../../src'
import { checkSources } from '../../src/doctor/check-sources'
import { openForHook } from '../../src/project/open-for-hook'
import { findRepo } from '../../src/repo/find-repo'
import { liveClaims } from '../../src/store/memory/claims'
import { cloneFrom, publish, talk } from '../support/clones'
import { scratchProject, textsOf } from '../support/project'
import { failsWith } from '../support/rejection'
import { repoAt } from '../support/repo'
import { scratchDir } from '../support/scratch'
import { expectSound } from '../support/store-files'

/** A published repo with a fact, a session and a private folder. */
async function knownProject() {
  const first = scratchProject({ 'src/billing.md': 'Invoices are rounded.\n', 'hr/pay.md': 'Walnut pay.\n' })
  const url = publish(first.repo)
  talk(first.owner, 'We dropped Redis for its licence')
  await addPrivate(first.owner, { path: 'hr' })
  const { folder } = await point(first.owner)
  await remember(first.owner, { fact: 'Cashews are counted twice' })
  return { ...first, url, folder }
}
const finds = async (context: Context, word: string) => (await textsOf(context, word)).length
async function noticesOf(context: Context) {
  const notices: string[] = []
  await ask({ ...context, onNotice: (notice) => notices.push(notice) }, { question: 'anything' })
  return notices.join('\n')
}

describe('a second clone', () => {
  it('calls no fact stale in the brief that it gives before its files are read', async () => {
    const first = await knownProject()
    await remember(first.owner, { fact: 'Totals round up', kind: 'pitfall', evidence: ['src/billing.md'] })
    const second = cloneFrom(first.owner, first.url)
    expect((await brief(second.agent)).text)
      .to.include('Totals round up')
      .and.not.include('out of date')
    rmSync(join(second.owner.cwd, 'src/billing.md'))
    await point(second.owner)
    expect((await brief(second.agent)).text).to.include('out of date')
  })

  it('has the facts, sessions, claims and private rules of the first, and says so once', async () => {
    const first = await knownProject()
    await claim(first.agent, { topic: 'queue migration' })
    const second = cloneFrom(first.owner, first.url)
    expect([await finds(second.agent, 'cashews'), await finds(second.agent, 'redis')]).to.eql([1, 1])
    expect((await ask(second.agent, { question: 'queue migration' })).status).to.equal('withheld')
    expect(await noticesOf(second.owner))
      .to.include(first.repo.root)
      .and.include('--split')
    expect(await noticesOf(second.owner)).to.equal('')
    expect([await finds(second.owner, 'walnut'), await finds(second.agent, 'walnut')]).to.eql([1, 0])

    talk(second.owner, 'Pecans were talked over here')
    expect(await finds(first.agent, 'pecans')).to.equal(1)
    expect(await point(second.owner)).to.deep.include({ folder: first.folder, clones: [first.repo.root] })

    // With no PATH, git cannot be started.
    const machine = { ...first.machine, env: { ...first.machine.env, PATH: '' } }
    const claims = openForHook(machine, findRepo(machine, second.repo.root), ({ store }) =>
      liveClaims(store, machine.now()),
    )
    expect(claims.map(({ topic }) => topic)).to.eql(['queue migration'])
  })

  it('is answered from its own files and branches', async () => {
    const first = await knownProject()
    const second = cloneFrom(first.owner, first.repo.root)
    first.repo.commit('Count almonds', { 'src/a.md': 'Almonds.\n' })
    second.repo.commit('Count pecans', { 'src/p.md': 'Pecans.\n' })
    for (let round = 0; round < 2; round++) {
      expect([await finds(first.agent, 'almonds'), await finds(first.agent, 'pecans')]).to.eql([2, 0])
      expect([await finds(second.agent, 'almonds'), await finds(second.agent, 'pecans')]).to.eql([0, 2])
    }
    expect(await finds(second.agent, 'cashews')).to.equal(1)
  })

  it('finds the memory after the first is deleted, under any spelling of its origin, and when shallow', async () => {
    const first = await knownProject()
    first.repo.git('remote', 'set-url', 'origin', 'git@example.com:Acme/shop.git')
    first.owner.close()
    await point(first.owner)
    rmSync(first.repo.root, { recursive: true })
    const second = cloneFrom(first.owner, first.url, '--depth', '1', '--origin', 'upstream')
    second.repo.git('remote', 'set-url', 'upstream', 'https://me:token@example.com/acme/shop/')
    expect([await finds(second.agent, 'cashews'), await finds(second.agent, 'walnut')]).to.eql([1, 0])
  })

  it('gives a commit its own paths, though a shallow clone read it first', async () => {
    const { repo, owner } = scratchProject({ 'a.md': 'A\n', 'b.md': 'B\n' })
    repo.commit('Count almonds', { 'a.md': 'AA\n' })
    const shallow = cloneFrom(owner, publish(repo), '--depth', '1')
    const pathsIn = async (context: Context) => (await ask(context, { question: 'almonds' })).answers[0].paths
    expect(await pathsIn(shallow.owner)).to.eql(['a.md', 'b.md'])
    expect(await pathsIn(owner)).to.eql(['a.md'])
  })

  it('takes its own facts and sessions along when it is split off, and can join again', async () => {
    const first = await knownProject()
    await remember(first.owner, { fact: 'The port is 3000', key: 'port' })
    const second = cloneFrom(first.owner, first.url)
    const session = talk(second.owner, 'Pecans were talked over here')
    await remember(second.owner, { fact: 'The port is 8080', key: 'port' })
    expect(await finds(first.owner, 'pecans')).to.equal(1)

    expect((await point(second.owner, { split: true })).moved).to.include({ facts: 1, turns: 1 })
    session.append({ assistant: 'Pecans again' })
    const known = async ({ agent }) => [
      await textsOf(agent, 'port'),
      await finds(agent, 'pecans'),
      await finds(agent, 'redis'),
      await finds(agent, 'walnut'),
    ]
    expect(await known(first)).to.eql([['The port is 3000'], 0, 1, 0])
    expect(await known(second)).to.eql([['The port is 8080'], 2, 0, 0])
    expect((await point(second.owner, { split: true })).moved).to.equal(undefined)

    const { folder } = await point(second.owner)
    expect(await point(first.owner, { join: second.repo.root })).to.deep.include({ folder, relatives: [] })
    expect(existsSync(first.folder)).to.equal(false)
    for (const clone of [first, second]) expect((await known(clone)).flat().slice(2)).to.eql([2, 1, 0])
    expectSound(first.machine)
  })
})

describe('a repo that may be another project', () => {
  it('has its own memory if it is a fork, follows the private rules, and is joined by one command', async () => {
    const first = await knownProject()
    const fork = cloneFrom(first.owner, first.url)
    fork.repo.git('remote', 'set-url', 'origin', 'https://example.com/me/shop')
    expect([
      await finds(fork.agent, 'cashews'),
      await finds(fork.agent, 'walnut'),
      await finds(fork.agent, 'invoices'),
    ]).to.eql([0, 0, 1])
    expect(await noticesOf(fork.owner)).to.include(`knos point --join ${first.repo.root}`)
    await addPrivate(first.owner, { path: 'src' })
    expect(await finds(fork.agent, 'invoices')).to.equal(0)
    await removePrivate(fork.owner, { path: 'src' })
    expect(await finds(fork.agent, 'invoices')).to.equal(1)

    await remember(fork.owner, { fact: 'Pecans are never counted' })
    await failsWith('no_memory', point(fork.owner, { join: scratchDir() }))
    await failsWith('bad_option', point(fork.owner, { join: first.repo.root, split: true }))
    expect((await point(fork.owner, { join: first.repo.root })).moved).to.include({ facts: 1 })
    for (const { agent } of [first, fork]) expect(await finds(agent, 'counted')).to.equal(2)
  })

  it('is told of a clone that already has a memory, and takes its private rules meanwhile', async () => {
    const first = await knownProject()
    const copy = scratchProject({ 'hr/pay.md': 'Walnut pay.\n' }, first.machine)
    expect(await finds(copy.agent, 'walnut')).to.equal(1)
    copy.repo.git('remote', 'add', 'origin', first.url)
    copy.repo.git('fetch', '-q')
    copy.owner.close()
    expect(await finds(copy.agent, 'walnut')).to.equal(0)
    const checks = await checkSources(copy.owner as never, findRepo(first.machine, copy.repo.root))
    expect(checks.find(({ name }) => name === 'clones')?.fix).to.include(`--join ${first.repo.root}`)

    const fork = cloneFrom(first.owner, first.url)
    fork.repo.git('remote', 'remove', 'origin')
    expect(await finds(fork.agent, 'invoices')).to.equal(1)
    await point(first.owner, { join: copy.repo.root })
    expect(await noticesOf(copy.owner)).to.equal('')
    await addPrivate(first.owner, { path: 'src' })
    expect(await finds(fork.agent, 'invoices')).to.equal(0)
  })

  it('starts afresh at the path of another, which loses nothing and is found when it comes back', async () => {
    const first = await knownProject()
    const { root } = first.repo
    const aside = join(scratchDir(), 'shop')
    renameSync(root, aside)
    mkdirSync(root)
    const other = repoAt(root)
    other.git('init', '-q', '-b', 'main')
    other.commit('Begin', { 'hr/pay.md': 'Walnut wages.\n' }, '2020-01-01T00:00:00Z')
    expect(openForHook(first.machine, findRepo(first.machine, root), () => 'found')).to.equal(undefined)

    talk(first.owner, 'Pecans belong to the new one', 'none.md', new Date(Date.now() + 1000).toISOString())
    const { relatives, counts } = await point(first.owner)
    expect(relatives).to.eql([{ path: first.folder, relation: 'earlier' }])
    expect(counts).to.include({ fact: 0, session: 1 })
    expect([await finds(first.agent, 'pecans'), await finds(first.agent, 'walnut')]).to.eql([1, 0])

    const back = { ...first.agent, cwd: aside }
    expect([await finds(back, 'cashews'), await finds(back, 'redis'), await finds(back, 'pecans')]).to.eql([
      1, 1, 0,
    ])
  })
})
