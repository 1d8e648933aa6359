import { join } from 'node:path'
import { expect } from 'chai'
import { checkoutOf } from '../../src/access/admit'
import type { Context } from '../../src/access/context'
import { teammateScope } from '../../src/access/scopes'
import { ask } from '../../src/actions/ask'
import { claim } from '../../src/actions/claim'
import { forget } from '../../src/actions/forget'
import { point } from '../../src/actions/point'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { allowPrivate } from '../../src/actions/privacy/allow-private'
import { purge } from '../../src/actions/purge'
import { remember } from '../../src/actions/remember'
import { searchAnswers } from '../../src/search/search'
import { refreshBranches } from '../../src/sources/refresh'
import { asAgent, scratchProject, textsOf } from '../support/project'
import { fakeToken } from '../support/property'
import { writeClaudeSession } from '../support/sessions'

const GRANT = { folder: 'src', branch: 'main', commits: 'related', sessions: false } as const

async function teammateGets(owner: Context, question: string) {
  const checkout = checkoutOf(owner)
  await refreshBranches(owner, checkout, [GRANT])
  return searchAnswers([teammateScope(checkout, [GRANT])], { question, limit: 5, now: 0 }).map(
    ({ text }) => text,
  )
}

describe('what a teammate sees', () => {
  const fact = 'Walnuts are ordered weekly'

  it("is not a forgotten fact that an agent wrote again, or an agent's path that the owner never wrote", async () => {
    const { owner, agent } = scratchProject()
    await forget(owner, await remember(owner, { fact, paths: ['src'] }))
    await remember(agent, { fact })
    expect(await teammateGets(owner, 'walnuts')).to.eql([])
    await remember(owner, { fact })
    expect(await teammateGets(owner, 'walnuts')).to.eql([])
    await remember(owner, { fact, paths: ['src'] })
    expect(await teammateGets(owner, 'walnuts')).to.eql([fact])
  })

  it('is retired only by a later version that they see too', async () => {
    const { owner, agent } = scratchProject()
    await remember(owner, { fact, key: 'orders', paths: ['src'] })
    await remember(agent, { fact: 'Walnuts come by boat', key: 'orders', paths: ['src'] })
    expect(await teammateGets(owner, 'walnuts')).to.eql([fact])
    await remember(owner, { fact: 'Walnuts come by air', key: 'orders', paths: ['src'] })
    expect(await teammateGets(owner, 'walnuts')).to.eql(['Walnuts come by air'])
  })

  it('is an answer or nothing whatever lies outside the grant', async () => {
    const many = (count: number, folder: string, text: string) =>
      Array.from({ length: count }, (_, at) => [`${folder}/${at}.txt`, text])
    const { repo, owner } = scratchProject(
      Object.fromEntries([
        ...many(100, 'src', 'giraffe'),
        ['src/long.txt', `zebra okapi ${'filler '.repeat(60)}`],
      ]),
    )
    const isAnswered = async () => (await teammateGets(owner, 'zebra okapi giraffe walrus')).length > 0
    const before = await isAnswered()
    repo.commit('Add docs', Object.fromEntries(many(600, 'docs', 'zebra okapi')))
    expect(await isAnswered()).to.equal(before)
  })
})

describe('what an agent sees of facts', () => {
  it('is not one that cites a turn hidden by an earlier touch', async () => {
    const { repo, machine, owner, agent } = scratchProject({ 'hr/pay.md': 'x' })
    await addPrivate(owner, { path: 'hr' })
    const beats = [{ person: 'Look' }, { read: join(repo.root, 'hr/pay.md') }, { person: 'Raise the okapi' }]
    writeClaudeSession(machine.home, { directory: repo.root, beats })
    await point(owner)
    await remember(owner, {
      fact: 'Zebras get more',
      evidence: [(await ask(owner, { question: 'okapi' })).answers[0]?.id ?? ''],
    })
    expect(await textsOf(agent, 'zebras')).to.eql([])
  })

  it('is still the old one after its private successor is purged', async () => {
    const { owner, agent } = scratchProject()
    await remember(owner, { fact: 'The token comes from the vault', key: 'token' })
    await purge(owner, await remember(owner, { fact: `The token is ${fakeToken()}`, key: 'token' }))
    expect(await textsOf(agent, 'token')).to.eql(['The token comes from the vault'])
  })

  it('includes one about a method whose name matches a private rule', async () => {
    const { agent } = scratchProject({ 'a.ts': 'class Cache {\n  key() {}\n}\n' })
    await remember(agent, { fact: 'Walnuts are hashed', about: 'Cache.key' })
    expect(await textsOf(agent, 'walnuts')).to.eql(['Walnuts are hashed'])
  })

  it('is not one that was cleared of a credential, once it names a marked path', async () => {
    const { owner, agent } = scratchProject()
    await allowPrivate(owner, await remember(owner, { fact: `Walnut ${fakeToken()} is in hr/pay.md` }))
    await addPrivate(owner, { path: 'hr/pay.md' })
    expect(await textsOf(agent, 'walnut')).to.eql([])
  })

  it('leaves one on a held topic alone', async () => {
    const { agent } = scratchProject()
    await remember(agent, { fact: 'The zebra queue timeout is 30 seconds' })
    await claim(agent, { topic: 'zebra queue' })
    const written = await remember(asAgent(agent, 'other'), { fact: 'The zebra queue timeout is 60 seconds' })
    expect(written).to.eql({ id: written.id, superseded: [], conflictsWith: [] })
  })
})
