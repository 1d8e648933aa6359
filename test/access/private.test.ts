import { generateKeyPairSync } from 'node:crypto'
import { renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { createRules } from '../../src/access/rules'
import { ask } from '../../src/actions/ask'
import { forget } from '../../src/actions/forget'
import { point } from '../../src/actions/point'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { allowPrivate } from '../../src/actions/privacy/allow-private'
import { listHidden } from '../../src/actions/privacy/list-hidden'
import { listPrivate } from '../../src/actions/privacy/list-private'
import { removePrivate } from '../../src/actions/privacy/remove-private'
import { resetPrivate } from '../../src/actions/privacy/reset-private'
import { remember } from '../../src/actions/remember'
import { show } from '../../src/actions/show'
import { refsOf, scratchProject, textsOf } from '../support/project'
import { fakeToken } from '../support/property'
import { failsWith } from '../support/rejection'

const rulesWith = (...patterns: string[]) => createRules({ patterns, followed: [], allowed: [], outer: [] })

describe('private rules', () => {
  it('cover the usual secret files at any depth, in any case, and outside the repo', () => {
    const { path } = rulesWith()
    for (const name of [
      '.env',
      'api/.ENV.local',
      'tls/site.PEM',
      '.ssh/config',
      '/home/me/.aws/config',
      'secrets.yml',
    ])
      expect(path(name), name).to.be.above(0)
    for (const name of ['.env.example', 'src/environment.ts', 'keys.ts', '/tmp/a.txt', '.'])
      expect(path(name), name).to.equal(0)
  })

  it('recognise a marked path in text, but not a word or a longer name', () => {
    const names = rulesWith('payroll/', 'docs/my plan.md', '*.sql').namesMarkedPath
    for (const text of [
      'see payroll/june.csv.',
      'C:\\shop\\Payroll\\a',
      'in (docs/my plan.md)',
      'ran db/dump.SQL',
    ])
      expect(names?.(text), text).to.equal(true)
    for (const text of ['the payroll runs monthly', 'old-payroll/a', 'docs/my plan.mdx', 'we use sql'])
      expect(names?.(text), text).to.equal(false)
  })

  it('act at once on files, commits and facts, and can be removed', async () => {
    const { repo, owner, agent } = scratchProject()
    repo.commit('Raise walnut pay', { 'hr/pay.md': 'walnut wages', 'a.txt': 'plain' })
    await remember(owner, { fact: 'Walnut bonuses are in hr/pay.md' })
    await remember(owner, { fact: 'Review walnuts yearly', paths: ['hr'] })
    expect(await refsOf(agent, 'walnut')).to.have.length(4)
    expect(await addPrivate(owner, { path: './HR/' })).to.deep.include({
      hidden: { commit: 1, file: 1, fact: 2, session: 0, symbol: 0 },
    })
    expect([await refsOf(agent, 'walnut'), (await refsOf(owner, 'walnut')).length]).to.eql([[], 4])
    await removePrivate(owner, { path: 'hr' })
    expect(await refsOf(agent, 'walnut')).to.have.length(4)
  })

  it('are read from where the person stands, with brackets in a real name taken literally', async () => {
    const { repo, owner } = scratchProject({ 'app/[id]/page.ts': 'x', 'app/notes.md': 'y' })
    const inApp = { ...owner, cwd: join(repo.root, 'app') }
    for (const path of ['[id]', join(repo.root, 'app/notes.md'), '*.sql', '/drafts', 'later/*.md'])
      await addPrivate(inApp, { path })
    expect((await listPrivate(owner)).rules).to.eql([
      'app/\\[id\\]/',
      'app/notes.md',
      '*.sql',
      '/drafts',
      'app/later/*.md',
    ])
    await failsWith('outside_repo', addPrivate(owner, { path: '../elsewhere' }))
    await failsWith('unknown_rule', removePrivate(owner, { path: '.env' }))
  })

  it('can exempt a path from a default', async () => {
    const { owner, agent } = scratchProject({ 'test/fixture.key': 'walnut' })
    await addPrivate(owner, { path: '!test/fixture.key' })
    expect(await refsOf(agent, 'walnut')).to.eql(['test/fixture.key:1'])
  })

  for (const how of ['committed', 'staged', 'moved without git'])
    it(`follow a marked file that is ${how}, even once the memory is deleted`, async () => {
      const text = 'walnut wages\n'.repeat(20)
      const { repo, owner, agent } = scratchProject({ 'pay.md': text })
      await addPrivate(owner, { path: 'pay.md' })
      const { folder } = await point(owner)
      renameSync(join(repo.root, 'pay.md'), join(repo.root, 'notes.md'))
      if (how !== 'moved without git') repo.write({ 'notes.md': `${text}more\n` })
      if (how === 'staged') repo.git('add', '-A')
      if (how === 'committed') repo.commit('Tidy')
      expect(await refsOf(agent, 'walnut')).to.eql([])
      rmSync(join(folder, 'memory.db'))
      repo.write({ 'notes.md': 'walnut, rewritten' })
      expect([await refsOf(agent, 'walnut'), await refsOf(owner, 'walnut')]).to.eql([[], ['notes.md:1']])
    })

  it('serve nothing without access.db, until the owner resets it', async () => {
    const { owner, agent } = scratchProject()
    const { folder } = await point(owner)
    const { id } = await remember(owner, { fact: 'Deploys are frozen' })
    await failsWith('not_damaged', resetPrivate(owner))
    owner.close()
    writeFileSync(join(folder, 'access.db'), 'not a database'.repeat(100))
    await failsWith('store_damaged', ask(agent, { question: 'deploys' }))
    expect((await resetPrivate(owner)).keptAt).to.contain('damaged')
    rmSync(join(folder, 'access.db'))
    await failsWith('access_lost', ask(agent, { question: 'deploys' }))
    await resetPrivate(owner)
    expect(await refsOf(agent, 'deploys')).to.eql([id])
  })

  it('are for the person alone', async () => {
    const { agent } = scratchProject()
    for (const action of [listPrivate, listHidden]) await failsWith('owner_only', action(agent))
    await failsWith('owner_only', removePrivate(agent, { path: 'hr' }))
  })
})

describe('credentials in text', () => {
  it('hide a commit, a fact, and a chunk with its symbols', async () => {
    const { repo, owner, agent } = scratchProject({
      'a.ts': `export function walnut() {}\nconst token = '${fakeToken()}'\n`,
    })
    repo.commit(`Set the walnut token to ${fakeToken()}`)
    await remember(agent, { fact: `The walnut token is ${fakeToken()}` })
    expect(await textsOf(agent, 'walnut')).to.eql([])
    expect((await listHidden(owner)).hidden.map(({ kind }) => kind)).to.eql(['commit', 'fact', 'file'])
  })

  it('hide every chunk of a key that spans several, and no other', async () => {
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 3072 })
    const pem = String(privateKey.export({ type: 'pkcs8', format: 'pem' }))
    const { agent } = scratchProject({ 'a.md': `# Intro\n\nwalnut\n\n# Key\n\n${pem}` })
    expect((await show(agent, { ref: 'a.md' })).answers.map(({ text }) => text)).to.eql(['# Intro\n\nwalnut'])
  })

  it('can be cleared as a false alarm, unlike a private path', async () => {
    const { owner, agent } = scratchProject({ 'a.txt': `walnut ${fakeToken()}`, '.env': 'walnut' })
    const { hidden } = await listHidden(owner)
    const idOf = (ref: string) => hidden.find((passage) => passage.ref === ref)?.id ?? ''
    await allowPrivate(owner, { id: idOf('a.txt:1') })
    await failsWith('private_by_rule', allowPrivate(owner, { id: idOf('.env:1') }))
    expect(await refsOf(agent, 'walnut')).to.eql(['a.txt:1'])
  })

  it('make a hidden id behave as an unknown one', async () => {
    const { owner, agent } = scratchProject({ '.env': 'walnut' })
    const [id, unknown] = [(await ask(owner, { question: 'walnut' })).answers[0]?.id ?? '', '0'.repeat(16)]
    expect(await show(agent, { ref: id })).to.eql(await show(agent, { ref: unknown }))
    await failsWith('unknown_id', forget(agent, { id }))
  })
})
