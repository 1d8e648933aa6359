import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { checkoutOf } from '../../src/access/admit'
import { ask } from '../../src/actions/ask'
import { restoreFact } from '../../src/actions/facts/restore-fact'
import { forget } from '../../src/actions/forget'
import { point } from '../../src/actions/point'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { listPrivate } from '../../src/actions/privacy/list-private'
import { removePrivate } from '../../src/actions/privacy/remove-private'
import { purge } from '../../src/actions/purge'
import { remember } from '../../src/actions/remember'
import { share } from '../../src/actions/sharing/share'
import { status } from '../../src/actions/status'
import { sql } from '../../src/store/memory/sql'
import { state } from '../../src/store/memory/state'
import { randomAddress } from '../support/chain'
import { refsOf, scratchProject, textsOf } from '../support/project'
import type { ScratchRepo } from '../support/repo'

const WAGES = 'walnut wages\n'.repeat(20)

const filler = (lines: number) =>
  Array.from({ length: lines }, (_, at) => `a new line, number ${at}\n`).join('')

async function withMarked(path: string) {
  const project = scratchProject({ 'hr/pay.md': WAGES, 'src/a.md': 'walnut recipes' })
  await addPrivate(project.owner, { path })
  return project
}

describe('a marked path', () => {
  it('stays private when it is moved between two looks of a server', async () => {
    const { repo, agent } = await withMarked('hr/pay.md')
    const server = { ...agent, lookEvery: 60_000 }
    await refsOf(server, 'walnut')
    repo.git('mv', 'hr/pay.md', 'src/pay.md')
    repo.commit('Tidy', { 'src/pay.md': `${WAGES}more`, 'src/a.md': '\nwalnut recipes' })
    expect(await refsOf(server, 'walnut')).to.eql(['src/a.md:2'])
  })

  for (const committed of [false, true])
    it(`stays private when a new file takes its place, ${committed ? 'committed' : 'staged'}`, async () => {
      const { repo, agent } = await withMarked('hr/pay.md')
      repo.git('mv', 'hr/pay.md', 'src/old.md')
      repo.write({ 'hr/pay.md': 'a new year' })
      if (committed) repo.commit('Rotate')
      expect(await refsOf(agent, 'walnut')).to.eql(['src/a.md:1'])
    })

  it('covers new files in a folder that it was renamed to, until the owner exempts them', async () => {
    const { repo, owner, agent } = await withMarked('hr')
    repo.git('mv', 'hr', 'people')
    repo.commit('Rename')
    repo.write({ 'people/bonus.md': 'walnut bonus' })
    expect(await refsOf(agent, 'walnut')).to.eql(['src/a.md:1'])
    await addPrivate(owner, { path: '!people/bonus.md' })
    expect(await refsOf(agent, 'bonus')).to.eql(['people/bonus.md:1'])
  })

  it('does not cover a folder that was there before its files moved in', async () => {
    const { repo, agent } = await withMarked('hr')
    repo.commit('Merge folders', { 'hr/pay.md': null, 'src/pay.md': WAGES })
    expect(await refsOf(agent, 'walnut')).to.eql(['src/a.md:1'])
  })

  it('is the real path when it is given through a symlink', async () => {
    const { repo, owner, agent } = scratchProject({ 'real/pay.md': WAGES })
    symlinkSync('real', join(repo.root, 'hr'))
    expect((await addPrivate(owner, { path: 'hr/pay.md' })).rule).to.equal('real/pay.md')
    expect(await refsOf(agent, 'walnut')).to.eql([])
  })

  it('is not named to an agent as a line of a fact, or in a link', async () => {
    const { owner, agent } = await withMarked('hr/pay.md')
    await remember(owner, { fact: 'Okapis go first', paths: ['hr/pay.md:3'] })
    await remember(owner, { fact: 'Okapis are tall', evidence: ['https://example.com/blob/main/hr/pay.md'] })
    const { answers } = await ask(agent, { question: 'okapis' })
    expect(answers.map(({ text, evidence }) => [text, evidence])).to.eql([['Okapis are tall', undefined]])
  })

  for (const [how, text] of [
    ['as it was', WAGES],
    ['and tripled', WAGES + filler(60)],
  ])
    it(`hides the commits under its earlier names, if it was moved ${how}`, async () => {
      const { repo, owner, agent } = scratchProject()
      repo.commit('Raise the okapi', { 'notes.md': WAGES })
      repo.commit('File it', { 'notes.md': null, 'docs/pay.md': WAGES })
      repo.commit('Hide', { 'docs/pay.md': null, 'hr/pay.md': text })
      expect(await textsOf(agent, 'okapi')).to.eql(['Raise the okapi'])
      expect((await addPrivate(owner, { path: 'hr' })).formerPaths).to.eql(['docs/pay.md', 'notes.md'])
      expect(await textsOf(agent, 'okapi')).to.eql([])
      await removePrivate(owner, { path: 'hr' })
      expect(await textsOf(agent, 'okapi')).to.eql(['Raise the okapi'])
    })

  it('is warned of once it has gone to no place that knos can follow', async () => {
    const { repo, owner } = await withMarked('hr/pay.md')
    await addPrivate(owner, { path: 'not/yet.md' })
    repo.commit('Move', { 'hr/pay.md': null, 'pay.md': WAGES })
    expect((await point(owner)).vanished).to.eql([])
    repo.commit('Rewrite', { 'pay.md': null, 'wages.md': filler(9) })
    for (const report of [point, status, listPrivate])
      expect((await report(owner)).vanished).to.eql(['hr/pay.md'])
  })
})

describe("a marked file's content", () => {
  const PAY = 'Alice, walnut farmer, 91000\nBob, walnut picker, 72000\nCarol, walnut judge, 88000\n'
  const GROWN = PAY + filler(30)
  const moves: Record<string, (repo: ScratchRepo) => unknown> = {
    'renamed and tripled in one commit': (repo) => repo.commit('Tidy', { 'hr/pay.md': null, 'b.md': GROWN }),
    'moved and tripled without telling git': (repo) => repo.write({ 'hr/pay.md': null, 'b.md': GROWN }),
    'deleted, and brought back elsewhere as a table': (repo) => {
      repo.commit('Drop', { 'hr/pay.md': null })
      repo.commit('Add', { 'b.md': GROWN.replaceAll(', ', ' | ') })
    },
    'split in two': (repo) =>
      repo.commit('Split', {
        'hr/pay.md': null,
        'b.md': PAY.slice(0, 28),
        'c.md': PAY.slice(28) + filler(30),
      }),
  }

  for (const [how, move] of Object.entries(moves))
    for (const order of ['read mark move', 'mark move', 'move read mark'])
      it(`is private when it is ${how} (${order})`, async () => {
        const { repo, owner, agent } = scratchProject({ 'hr/pay.md': PAY, 'src/a.md': 'walnut recipes' })
        for (const step of order.split(' ')) {
          if (step === 'move') move(repo)
          else if (step === 'mark') await addPrivate(owner, { path: 'hr/pay.md' })
          else expect(await refsOf(agent, 'walnut')).to.have.length.above(1)
        }
        expect(await refsOf(agent, 'walnut')).to.eql(['src/a.md:1'])
        expect(await refsOf(owner, 'walnut')).to.include('b.md:1')
      })

  it('is private when it is copied and edited, or merged into a file that was there', async () => {
    const { repo, owner, agent } = scratchProject({ 'hr/pay.md': PAY, 'old.md': filler(30) })
    await point(owner)
    await addPrivate(owner, { path: 'hr' })
    repo.write({ 'copy.md': `Draft\n${PAY}` })
    expect(await refsOf(agent, 'walnut')).to.eql([])
    repo.write({ 'hr/pay.md': null, 'old.md': filler(30) + PAY })
    expect(await refsOf(agent, 'walnut')).to.eql([])
  })

  it('is kept from a teammate when it moves on a shared branch that is not checked out', async () => {
    const { repo, owner } = scratchProject({ 'hr/pay.md': PAY, 'src/a.md': 'walnut recipes' })
    const onBehalfOf = randomAddress()
    await addPrivate(owner, { path: 'hr' })
    await share(owner, { folders: ['src'], reader: onBehalfOf })
    repo.git('branch', 'side')
    repo.commit('Drop', { 'hr/pay.md': null })
    repo.commit('Add', { 'src/b.md': GROWN })
    repo.git('switch', '-q', 'side')
    const { answers } = await ask(owner, { question: 'walnut', onBehalfOf })
    expect(answers.map(({ text }) => text)).to.eql(['walnut recipes'])
  })

  it('does not take with it a new file that shares only a licence', async () => {
    const { repo, owner, agent } = scratchProject({ 'hr/a.txt': filler(20) + PAY, 'b.txt': `${filler(20)}b` })
    await point(owner)
    await addPrivate(owner, { path: 'hr' })
    repo.write({ 'c.txt': `${filler(20)}an almond` })
    expect(await refsOf(agent, 'almond')).to.eql(['c.txt:1'])
  })
})

describe('a forgotten chunk', () => {
  const CODE = 'export function walnut() {}\n'
  const moves: Record<string, (repo: ScratchRepo) => unknown> = {
    committed: (repo) => repo.commit('Move', { 'a.ts': null, 'b.ts': CODE }),
    'edited and not committed': (repo) => repo.write({ 'a.ts': null, 'b.ts': `\n\n${CODE}` }),
  }

  for (const [how, move] of Object.entries(moves))
    for (const kind of ['file', 'symbol'])
      it(`stays forgotten after a rename that is ${how}, until its ${kind} id is restored`, async () => {
        const { repo, owner, agent } = scratchProject({ 'a.ts': CODE })
        const find = async () => (await ask(agent, { question: 'walnut', sources: [kind] })).answers
        const [{ id = '' } = {}] = await find()
        await forget(agent, { id })
        move(repo)
        expect(await find()).to.eql([])
        repo.commit('Move again', { 'b.ts': null, 'c.ts': CODE })
        expect(await find()).to.eql([])
        await restoreFact(owner, { id })
        expect((await find()).map(({ paths }) => paths)).to.eql([['c.ts']])
      })

  it('is forgotten again if format 1 had let it return', async () => {
    const { repo, owner } = scratchProject({ 'a.ts': CODE })
    await forget(
      owner,
      (await ask(owner, { question: 'walnut', sources: ['file'] })).answers[0] ?? { id: '' },
    )
    moves.committed?.(repo)
    await point(owner)
    const { store } = checkoutOf(owner)
    sql(store).run('DELETE FROM archive WHERE passage <> along_with')
    expect(await refsOf(owner, 'walnut')).to.include('b.ts:1')
    state.set(store, 'unchecked', true)
    expect(await refsOf(owner, 'walnut')).to.eql([])
  })
})

describe('purged lines', () => {
  it('stay out after their file is renamed and edited', async () => {
    const { repo, owner } = scratchProject({ 'a.md': WAGES })
    await purge(owner, { id: (await ask(owner, { question: 'walnut' })).answers[0]?.id ?? '' })
    repo.commit('Move', { 'a.md': null, 'b.md': `${WAGES}almond\n` })
    expect([await textsOf(owner, 'walnut'), await textsOf(owner, 'almond')]).to.eql([[], ['almond']])
  })
})
