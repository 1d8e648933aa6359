import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { ask } from '../../src/actions/ask'
import { point } from '../../src/actions/point'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { purge } from '../../src/actions/purge'
import { remember } from '../../src/actions/remember'
import { refsOf, scratchProject, textsOf } from '../support/project'

const WAGES = 'walnut wages\n'.repeat(20)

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

  it('has its earlier names reported, since they stay visible', async () => {
    const { repo, owner } = scratchProject({ 'docs/pay.md': WAGES })
    repo.commit('Hide', { 'docs/pay.md': null, 'hr/pay.md': WAGES })
    await point(owner)
    expect((await addPrivate(owner, { path: 'hr' })).formerPaths).to.eql(['docs/pay.md'])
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
