import { expect } from 'chai'
import type { Context } from '../../src/access/context'
import { ask } from '../../src/actions/ask'
import { approveFacts } from '../../src/actions/facts/approve-facts'
import { correctFact } from '../../src/actions/facts/correct-fact'
import { factTimeline } from '../../src/actions/facts/fact-timeline'
import { listArchived } from '../../src/actions/facts/list-archived'
import { listFacts } from '../../src/actions/facts/list-facts'
import { restoreFact } from '../../src/actions/facts/restore-fact'
import { forget } from '../../src/actions/forget'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { traceLines } from '../../src/facts/trace-lines'
import { knos } from '../support/cli'
import { scratchProject, textsOf } from '../support/project'
import { failsWith } from '../support/rejection'
import { FILES, note, QUEUE, sharedFacts } from './project'

const BACKOFF = 'Backoff is linear'
const ABOVE = Array.from({ length: 20 }, (_, at) => `// note ${at}\n`).join('')
const EDITED = ABOVE + QUEUE.replace('1000', '2000')

const only = async (owner: Context) => {
  const { facts } = await listFacts(owner)
  expect(facts).to.have.length(1)
  return { ...facts[0], refs: facts[0].evidence.map(({ ref }) => ref) }
}

describe('tracing lines through an edit', () => {
  /** Each letter is a line, and those in brackets are the run. */
  const trace = (before: string, after: string) => {
    const run = { first: before.indexOf('['), last: before.indexOf(']') - 2 }
    const found = traceLines([...before.replace(/[[\]]/g, '')], [...after], run)
    return found && after.slice(found.first, found.last + 1)
  }
  const cases: [string, string, string, string | undefined][] = [
    ['one edited in the middle', 'ab[cde]f', 'xyabcQef', 'cQe'],
    ['the first and last edited', 'ab[cde]f', 'xabPdQf', 'PdQ'],
    ['lines added inside', 'ab[cde]f', 'abcdxyzef', 'cdxyze'],
    ['moved past others and edited', 'a[bcd]efg', 'aefgbQd', 'bQd'],
    ['a single one rewritten', 'ab[c]}d', 'xyabQ}d', 'Q'],
    ['deleted', 'ab[cd}]ef}', 'abef}', undefined],
    ['rewritten with their neighbours', 'ab[c]de', 'aPQRe', undefined],
    ['of which one in many turns up elsewhere', 'a[bcdef]g', 'agxyzdw', undefined],
  ]
  for (const [name, before, after, expected] of cases)
    it(`${expected ? 'finds' : 'gives up on'} lines: ${name}`, () => {
      expect(trace(before, after)).to.equal(expected)
    })
})

describe('correcting a fact', () => {
  it('takes cited lines to where they went, and goes stale when they change again', async () => {
    const { owner, repo } = scratchProject(FILES)
    const { id } = await note(owner, BACKOFF, { evidence: ['src/queue.ts:3-5'] })
    repo.write({ 'src/queue.ts': EDITED })
    const { versions } = await factTimeline(owner, { ref: id })
    expect(versions[0].moves?.map(({ to }) => to?.ref)).to.eql(['src/queue.ts:23-25'])
    expect(await correctFact(owner, { id, evidence: ['src/queue.ts:3-5'] })).to.include({
      id,
      status: 'confirmed',
    })
    expect(await only(owner))
      .to.deep.include({ refs: ['src/queue.ts:23-25'] })
      .and.not.have.property('stale')

    // That version was never staged, so git cannot say what the lines were.
    repo.write({ 'src/queue.ts': ABOVE + EDITED.replace('2000', '3000') })
    expect(await only(owner)).to.include({ stale: true })
    expect((await correctFact(owner, { id })).message).to.include('could not be traced')
    expect((await only(owner)).refs).to.eql(['src/queue.ts'])
  })

  it('follows them too when an agent remembers the fact again with the old numbers', async () => {
    const { owner, agent, repo } = scratchProject(FILES)
    const evidence = ['src/queue.ts:3-5']
    await note(agent, BACKOFF, { evidence })
    repo.commit('Wait longer', { 'src/queue.ts': EDITED })
    expect((await note(agent, BACKOFF, { evidence })).message).to.include('is now src/queue.ts:23-25')
    expect((await only(owner)).refs).to.eql(['src/queue.ts:23-25'])
  })

  it('follows a renamed file, and lets go of a file, symbol or fact that has gone', async () => {
    const { owner, repo } = scratchProject(FILES)
    const basis = await note(owner, 'The provider bans bursts')
    const evidence = ['docs/plan.md', 'drain', 'retryDelay', basis.id, 'https://example.com/a']
    const { id } = await note(owner, BACKOFF, { evidence })
    await forget(owner, basis)
    repo.commit('Move', { 'src/queue.ts': null, 'src/jobs.ts': QUEUE, 'docs/plan.md': null })
    repo.commit('Trim', { 'src/jobs.ts': EDITED.replace(/export function drain.*/s, '') })
    const { moves } = await correctFact(owner, { id, fact: 'Backoff grows by two seconds' })
    expect(moves.map(({ fate }) => fate)).to.have.members(['gone', 'gone', 'gone', 'moved'])
    const fact = await only(owner)
    expect(fact.refs).to.have.members(['src/jobs.ts#retryDelay', 'https://example.com/a'])
    expect(fact).not.to.have.property('stale')
  })

  it('removes what is given as empty, and keeps what is left out, as remember does', async () => {
    const { owner } = scratchProject(FILES)
    const whole = { kind: 'pitfall', about: 'retries', key: 'backoff', paths: ['docs', 'src/db.ts'] }
    let { id } = await note(owner, BACKOFF, { ...whole, evidence: ['src/db.ts'] })
    expect(await note(owner, BACKOFF, { supersedes: id })).to.include({ id })
    expect(await correctFact(owner, { id })).to.include({ id, status: 'confirmed' })
    expect(await only(owner)).to.deep.include({ ...whole, refs: ['src/db.ts'] })

    const steps = [
      [{ kind: 'fact' }, { kind: 'fact', key: 'backoff' }],
      [{ paths: [] }, { paths: ['src/db.ts'] }],
      [{ evidence: [] }, { refs: [], paths: ['src/db.ts'] }],
      [{ paths: [] }, { paths: [], topic: 'retries' }],
      [{ about: '' }, { topic: 'general', key: 'backoff' }],
      [{ key: '' }, { text: BACKOFF, kind: 'fact' }],
    ] as const
    for (const [change, expected] of steps) {
      const result = await correctFact(owner, { id, ...change })
      expect(result.status).to.equal('corrected')
      expect(await only(owner)).to.deep.include(expected)
      id = result.id
    }
    expect(await only(owner)).not.to.have.property('key')
  })

  it('leaves a fact private while it cites something private, and unapproved if it was', async () => {
    const { owner, agent, repo } = scratchProject(FILES)
    const sha = repo.commit('Plan the walnut deal', { 'docs/plan.md': '# Deal\n' })
    await addPrivate(owner, { path: 'docs' })
    const { id } = await note(owner, BACKOFF, { evidence: [sha] })
    expect((await correctFact(owner, { id, paths: ['src'] })).keptPaths).to.eql(['docs/plan.md'])
    const fact = await only(owner)
    expect(fact).to.include({ private: true })
    expect((await approveFacts(owner, { ids: [fact.id] })).facts[0]).to.include({ private: true })
    await correctFact(owner, { id: fact.id, paths: ['src'], evidence: [] })
    expect(await only(owner)).not.to.have.property('private')
    await failsWith('not_current', correctFact(owner, { id }))

    const theirs = await note(agent, 'Jobs drain at night', { paths: ['src'] })
    await correctFact(owner, { id: theirs.id, fact: 'Jobs drain at dawn' })
    expect((await sharedFacts(owner, 'src', 'backoff jobs drain')).map(({ text }) => text)).to.eql([BACKOFF])
  })

  it('warns the person of a path that is not there, and tells an agent nothing of the disk', async () => {
    const { owner, agent } = scratchProject(FILES)
    const paths = ['src/queue.ts', 'src/qeue.ts']
    const { id, message } = await note(owner, BACKOFF, { paths })
    expect(message).to.match(/^There is no src\/qeue.ts in this worktree[^\n]*$/)
    expect((await correctFact(owner, { id, paths: ['scr'] })).message).to.include('There is no scr')
    expect(await note(agent, 'Walnuts ship on Fridays', { paths })).not.to.have.property('message')
  })
})

describe('restoring', () => {
  it('flags a fact with its current version, however many lie between and whichever way', async () => {
    const { owner, agent } = scratchProject(FILES)
    const first = await note(owner, 'Jobs get three attempts')
    const second = await correctFact(owner, { id: first.id, fact: 'A failure is retried five times' })
    const third = await correctFact(owner, { id: second.id, fact: 'Nothing runs twice' })
    expect((await restoreFact(owner, first)).conflictsWith).to.eql([third.id])
    expect((await note(agent, 'A failure is retried five times')).conflictsWith).to.have.members([
      first.id,
      third.id,
    ])
    expect((await listFacts(owner)).facts.map(({ conflictsWith }) => conflictsWith.length)).to.eql([2, 2, 2])
  })

  it('flags a fact with a rival that was written while it was archived', async () => {
    const { owner } = scratchProject(FILES)
    const old = await note(owner, 'The retry limit is 3')
    await forget(owner, old)
    const next = await note(owner, 'The retry limit is 5')
    expect((await restoreFact(owner, old)).conflictsWith).to.eql([next.id])
  })

  it('lists archived commits and code, and corrects a fact, at the command line', async () => {
    const { owner, repo, place } = scratchProject(FILES)
    const sha = repo.commit(`Shell the walnuts\n\n${'Walnuts need shelling. '.repeat(300)}`)
    const [code] = (await ask(owner, { question: 'attempt', sources: ['file'] })).answers
    await forget(owner, { id: sha, reason: 'noise' })
    await forget(owner, code)
    const { archived } = await listArchived(owner)
    expect(archived.map(({ answer }) => answer.source.kind)).to.have.members(['commit', 'file'])
    expect((await knos(place, 'facts', 'restore')).stdout)
      .to.include(code.id)
      .and.include('by owner: noise')
    for (const { answer } of archived) await restoreFact(owner, answer)
    expect((await listArchived(owner)).archived).to.eql([])
    expect((await textsOf(owner, 'walnuts')).join()).to.include('Shell the walnuts')

    const { id } = await note(owner, BACKOFF, { key: 'backoff', about: 'retries', paths: ['src'] })
    expect((await knos(place, 'facts', 'correct', id, '--no-key', '--no-path')).stdout).to.match(/^Corrected/)
    expect(await only(owner))
      .to.deep.include({ about: 'retries', paths: [] })
      .and.not.have.property('key')
  })
})
