import { expect } from 'chai'
import { ask } from '../../src/actions/ask'
import { approveFacts } from '../../src/actions/facts/approve-facts'
import { factTimeline } from '../../src/actions/facts/fact-timeline'
import { importFacts } from '../../src/actions/facts/import-facts'
import { listFacts } from '../../src/actions/facts/list-facts'
import { restoreFact } from '../../src/actions/facts/restore-fact'
import { forget } from '../../src/actions/forget'
import { allowPrivate } from '../../src/actions/privacy/allow-private'
import { disallowPrivate } from '../../src/actions/privacy/disallow-private'
import { listAllowed } from '../../src/actions/privacy/list-allowed'
import { listHidden } from '../../src/actions/privacy/list-hidden'
import { purge } from '../../src/actions/purge'
import { remember } from '../../src/actions/remember'
import { share } from '../../src/actions/sharing/share'
import { randomAddress } from '../support/chain'
import { scratchProject, textsOf } from '../support/project'
import { fakeToken } from '../support/property'
import { failsWith } from '../support/rejection'

const TEAMMATE = randomAddress()
const OLD = 'The walnut limit is 3'
const NEW = 'The walnut limit is 5'

async function sharingLib() {
  const project = scratchProject({ 'lib/a.js': 'a', 'test/a.js': 'a' })
  await share(project.owner, { folders: ['lib'], reader: TEAMMATE, name: 'con' })
  const teammateGets = async (asOf?: string) =>
    (await ask(project.owner, { question: 'walnut', onBehalfOf: TEAMMATE, asOf })).answers.map(
      ({ text }) => text,
    )
  return { ...project, teammateGets }
}

async function movedOutOfLib() {
  const project = await sharingLib()
  const first = await remember(project.owner, { fact: OLD, key: 'limit', paths: ['lib'] })
  const second = await remember(project.owner, { fact: NEW, key: 'limit', paths: ['test'] })
  expect(await project.teammateGets()).to.eql([OLD])
  return { ...project, first, second }
}

describe('forgetting a fact', () => {
  it('takes every version from everyone, and bringing the last one back brings no other', async () => {
    const { owner, agent, second, teammateGets } = await movedOutOfLib()
    const third = await remember(owner, { fact: `The walnut limit is ${fakeToken()}`, key: 'limit' })
    expect(await textsOf(agent, 'walnut')).to.eql([NEW])
    await forget(owner, third)
    expect([await teammateGets(), await teammateGets('2999-01-01'), await textsOf(agent, 'walnut')]).to.eql([
      [],
      [],
      [],
    ])
    await restoreFact(owner, third)
    expect([await teammateGets(), await textsOf(agent, 'walnut')]).to.eql([[], []])
    await restoreFact(owner, second)
    expect([await teammateGets(), await textsOf(agent, 'walnut')]).to.eql([[], [NEW]])
  })

  it('holds when an agent writes it again, or it is then purged', async () => {
    const { owner, agent, second, teammateGets } = await movedOutOfLib()
    await forget(agent, second)
    await remember(agent, { fact: NEW, key: 'limit', paths: ['test'] })
    expect(await teammateGets()).to.eql([])

    const secret = await remember(owner, { fact: `The walnut limit is ${fakeToken()}`, key: 'limit' })
    await forget(owner, secret)
    await purge(owner, secret)
    expect(await textsOf(agent, 'walnut')).to.eql([])
  })
})

describe('an old version that is still served', () => {
  it('is shown to the owner with who gets it, and stops when it is forgotten', async () => {
    const { owner, first, second, teammateGets } = await movedOutOfLib()
    expect(second.message).to.include('still served to con').and.include(`knos forget ${first.id}`)
    const { stillServed } = await listFacts(owner)
    expect(stillServed.map(({ id, stillServedTo }) => [id, stillServedTo])).to.eql([[first.id, ['con']]])
    expect((await factTimeline(owner, { ref: 'limit' })).versions[0]?.stillServedTo).to.eql(['con'])

    await forget(owner, first)
    expect([await teammateGets(), await textsOf(owner, 'walnut')]).to.eql([[], [NEW]])
    expect((await listFacts(owner)).stillServed).to.eql([])
  })

  it('may be served to agents, when its successor is private', async () => {
    const { owner } = scratchProject()
    await remember(owner, { fact: OLD, key: 'limit' })
    await remember(owner, { fact: `The walnut limit is ${fakeToken()}`, key: 'limit' })
    expect((await listFacts(owner)).stillServed.map(({ stillServedTo }) => stillServedTo)).to.eql([
      ['agents'],
    ])
  })
})

describe('a fact that is withheld from teammates', () => {
  const paths = ['lib']
  const rewrites = {
    confirmed: () => ({ fact: OLD, paths }),
    'given evidence': () => ({ fact: OLD, paths, evidence: ['lib/a.js'] }),
    'corrected in words': () => ({ fact: NEW, paths }),
    superseded: (id: string) => ({ fact: 'Any walnut will do', paths, supersedes: id }),
  }

  for (const [how, rewrite] of Object.entries(rewrites))
    it(`stays so when it is ${how}, until the owner approves it`, async () => {
      for (const byAgent of [false, true]) {
        const { owner, agent, teammateGets } = await sharingLib()
        const { id } = await remember(byAgent ? agent : owner, { fact: OLD, paths })
        if (!byAgent) await approveFacts(owner, { ids: [id], revoke: true })
        const written = await remember(owner, rewrite(id))
        expect(written.message).to.include(`knos facts approve ${written.id}`)
        expect(await teammateGets()).to.eql([])
        await approveFacts(owner, { ids: [written.id] })
        expect(await teammateGets()).to.eql([rewrite(id).fact])
      }
    })

  it("stays so through an agent's correction, and through an import", async () => {
    const { owner, agent, teammateGets } = await sharingLib()
    const { id } = await remember(owner, { fact: OLD, key: 'limit', paths })
    await approveFacts(owner, { ids: [id], revoke: true })
    await remember(agent, { fact: NEW, key: 'limit', paths })
    await remember(owner, { fact: 'The walnut limit is 7', key: 'limit', paths })
    await importFacts(owner, {
      content: JSON.stringify({ text: 'The walnut limit is 9', key: 'limit', paths }),
    })
    expect([await teammateGets(), await textsOf(owner, 'walnut')]).to.eql([[], ['The walnut limit is 9']])
  })
})

describe('a false alarm that was cleared', () => {
  it('is listed without its text, and can be hidden again', async () => {
    const { owner, agent } = scratchProject({ 'notes.md': `walnut ${fakeToken()}` })
    const [{ id = '' } = {}] = (await listHidden(owner)).hidden
    await allowPrivate(owner, { id })
    expect(await textsOf(agent, 'walnut')).to.have.length(1)
    const { allowed } = await listAllowed(owner)
    expect(allowed).to.have.length(1)
    expect(allowed[0]).to.include({ id, kind: 'file', ref: 'notes.md:1' })
    expect(JSON.stringify(allowed)).to.include('taken for a credential').and.not.include(fakeToken())

    await failsWith('owner_only', disallowPrivate(agent, { id }))
    await disallowPrivate(owner, { id })
    expect([await textsOf(agent, 'walnut'), (await listAllowed(owner)).allowed]).to.eql([[], []])
    await failsWith('unknown_id', disallowPrivate(owner, { id }))
  })
})
