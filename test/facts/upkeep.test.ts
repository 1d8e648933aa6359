import { expect } from 'chai'
import { ask } from '../../src/actions/ask'
import { approveFacts } from '../../src/actions/facts/approve-facts'
import { checkFacts } from '../../src/actions/facts/check-facts'
import { factTimeline } from '../../src/actions/facts/fact-timeline'
import { keepFact } from '../../src/actions/facts/keep-fact'
import { listConflicts } from '../../src/actions/facts/list-conflicts'
import { listFacts } from '../../src/actions/facts/list-facts'
import { restoreFact } from '../../src/actions/facts/restore-fact'
import { supersedeFact } from '../../src/actions/facts/supersede-fact'
import { forget } from '../../src/actions/forget'
import { purge } from '../../src/actions/purge'
import { scratchProject, textsOf } from '../support/project'
import { failsWith } from '../support/rejection'
import { FILES, note, QUEUE, sharedFacts } from './project'

describe('looking after facts', () => {
  it('lists them by topic, and those that no search has returned', async () => {
    const { owner, agent } = scratchProject(FILES)
    await note(agent, 'Drain before a deploy', { paths: ['src/queue.ts', 'src/db.ts'], kind: 'procedure' })
    await note(owner, 'Invoices are immutable', { about: 'Billing' })
    await note(owner, 'Pelicans are the mascot')
    await ask(agent, { question: 'invoices' })
    const topics = async (only = {}) => (await listFacts(owner, only)).facts.map(({ topic }) => topic)
    expect(await topics()).to.deep.equal(['Billing', 'general', 'src'])
    expect(await topics({ unread: true })).to.deep.equal(['general', 'src'])
    for (const only of [{ kind: 'procedure' }, { path: 'src' }, { unapproved: true }])
      expect(await topics(only)).to.deep.equal(['src'])
    await failsWith('owner_only', listFacts(agent))
  })

  it('shows every version with its evidence, from any id, the key or its words', async () => {
    const { owner } = scratchProject(FILES)
    const first = await note(owner, 'The retry limit is 3', { evidence: ['src/queue.ts:3-5'] })
    const second = await note(owner, 'The retry limit is 5', { key: 'retries' })
    const third = await note(owner, 'Jobs retry for ever', { key: 'retries' })
    await forget(owner, { id: third.id, reason: 'a joke' })
    for (const ref of [first.id, 'retries', 'retry limit']) {
      const { versions } = await factTimeline(owner, { ref })
      expect(versions.map(({ status, supersededBy }) => supersededBy ?? status)).to.deep.equal([
        second.id,
        third.id,
        'retracted',
      ])
      expect(versions[0].evidence).to.deep.equal([{ kind: 'file', ref: 'src/queue.ts:3-5' }])
      expect(versions[2].retirements[0]).to.include({ by: 'owner', reason: 'a joke' })
    }
    await failsWith('unknown_id', factTimeline(owner, { ref: 'zeppelin' }))
  })

  it('settles a conflict either way', async () => {
    const { owner } = scratchProject(FILES)
    const old = await note(owner, 'The site is hosted on Heroku')
    const next = await note(owner, 'The site is hosted on Fly.io')
    const settles = async () => (await listConflicts(owner)).conflicts.map(({ settle }) => settle)
    expect(await settles()).to.deep.equal([`knos facts supersede ${old.id} ${next.id}`])
    await supersedeFact(owner, { id: old.id, by: next.id })
    expect(await settles()).to.deep.equal([])
    await failsWith('not_current', supersedeFact(owner, { id: next.id, by: old.id }))
    await failsWith('bad_option', supersedeFact(owner, { id: next.id, by: next.id }))
    await restoreFact(owner, { id: old.id })
    expect(await settles()).to.deep.equal([`knos facts supersede ${next.id} ${old.id}`])
    await keepFact(owner, { id: old.id })
    expect(await settles()).to.deep.equal([])
    expect(await textsOf(owner, 'site hosted')).to.have.length(2)
  })

  it('restores a fact with its key, and any forgotten passage', async () => {
    const { owner } = scratchProject(FILES)
    const old = await note(owner, 'Deploy with the blue script', { key: 'deploy' })
    const next = await note(owner, 'A push is a deploy', { key: 'deploy' })
    expect(await restoreFact(owner, { id: old.id })).to.deep.equal({
      id: old.id,
      status: 'restored',
      superseded: [next.id],
    })
    expect(await restoreFact(owner, { id: old.id })).to.include({ status: 'current' })
    const [commit] = (await ask(owner, { question: 'start project' })).answers
    await forget(owner, { id: commit.id })
    await restoreFact(owner, { id: commit.id })
    expect(await textsOf(owner, 'start project')).to.include(commit.text)
  })

  it("shows teammates an agent's fact only while it is approved, with no link added since", async () => {
    const { owner, agent } = scratchProject(FILES)
    const { id } = await note(agent, 'Backoff is linear', { paths: ['src/queue.ts'] })
    const shared = async () =>
      (await sharedFacts(owner, 'src', 'backoff')).map(({ id, evidence }) => evidence ?? id)
    expect(await shared()).to.deep.equal([])
    await failsWith('owner_only', approveFacts(agent, { ids: [id] }))
    await approveFacts(owner, { ids: [id] })
    await note(agent, 'Backoff is linear', { evidence: ['https://example.com/unreviewed'] })
    expect(await shared()).to.deep.equal([id])
    await approveFacts(owner, { ids: [id], revoke: true })
    expect(await shared()).to.deep.equal([])
    const mine = await note(owner, 'I like tea', { personal: true })
    await failsWith('personal_fact', approveFacts(owner, { ids: [mine.id] }))
    await failsWith('bad_option', supersedeFact(owner, { id, by: mine.id }))
  })

  it('blames a branch only for what it changed', async () => {
    const { repo, owner } = scratchProject(FILES)
    const earlier = await note(owner, 'The plan is empty', { evidence: ['docs/plan.md'] })
    const broken = await note(owner, 'Backoff is linear', { evidence: ['retryDelay'] })
    await note(owner, 'Draining connects first', { evidence: ['drain'] })
    const nearby = await note(owner, 'Queue code needs review', { paths: ['src'] })
    repo.commit('Plan', { 'docs/plan.md': '# Plan\nMore\n' })
    repo.git('switch', '-qc', 'square')
    repo.commit('Square the delay', { 'src/queue.ts': QUEUE.replace('* 1000', '** 2') })
    const ids = async (since?: string) => {
      const { stale, touched } = await checkFacts(owner, { since })
      return [stale, touched].map((facts) => facts.map(({ id }) => id))
    }
    expect(await ids('main')).to.deep.equal([[broken.id], [nearby.id]])
    expect(await ids()).to.deep.equal([[earlier.id, broken.id], []])
    for (const since of ['nowhere', '--output=x']) await failsWith('bad_ref', checkFacts(owner, { since }))
  })

  it('purges a fact that has evidence, a conflict and a predecessor', async () => {
    const { owner } = scratchProject(FILES)
    const first = await note(owner, 'The site is hosted on Heroku')
    const second = await note(owner, 'The site is hosted on Fly.io', {
      evidence: ['drain'],
      supersedes: first.id,
    })
    const third = await note(owner, 'The site is hosted on Render')
    await purge(owner, { id: second.id })
    const { facts } = await listFacts(owner, { all: true })
    expect(facts.map(({ id, status, conflictsWith }) => [id, status, conflictsWith])).to.deep.equal([
      [first.id, 'retracted', []],
      [third.id, 'current', []],
    ])
  })
})
