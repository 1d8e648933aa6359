import { expect } from 'chai'
import fc from 'fast-check'
import { checkoutOf } from '../../src/access/admit'
import { localView } from '../../src/access/view'
import { ask } from '../../src/actions/ask'
import { forget } from '../../src/actions/forget'
import { show } from '../../src/actions/show'
import { KnosError } from '../../src/errors'
import { cite } from '../../src/facts/evidence'
import { scratchProject } from '../support/project'
import { seeded } from '../support/property'
import { failsWith } from '../support/rejection'
import type { Files } from '../support/repo'
import { FILES, factsFor, note, QUEUE, sharedFacts } from './project'

const FACT = 'Backoff is linear'
const elsewhere = `// A queue\n\n${QUEUE.replace('return connect()', 'return null')}`
const inside = QUEUE.replace('* 1000', '** 2')

describe('a fact with evidence in code', () => {
  const cases: [evidence: string, change: string, files: Files, reason?: string][] = [
    ['src/queue.ts:3-5', 'an edit elsewhere', { 'src/queue.ts': elsewhere }],
    [
      'src/queue.ts:3-5',
      'new indentation and line ends',
      { 'src/queue.ts': QUEUE.replaceAll('  ', '\t').replaceAll('\n', '\r\n') },
    ],
    ['src/queue.ts:3-5', 'a move with an edit elsewhere', { 'src/queue.ts': null, 'lib/jobs.ts': elsewhere }],
    ['src/queue.ts:3-5', 'an edit inside', { 'src/queue.ts': inside }, 'src/queue.ts:3-5 has changed'],
    ['src/queue.ts', 'a move', { 'src/queue.ts': null, 'src/jobs.ts': QUEUE }],
    ['src/queue.ts', 'any edit', { 'src/queue.ts': elsewhere }, 'src/queue.ts has changed'],
    ['src/queue.ts', 'deletion', { 'src/queue.ts': null }, 'src/queue.ts is gone'],
    ['retryDelay', 'an edit elsewhere', { 'src/queue.ts': elsewhere }],
    ['retryDelay', 'a new name', { 'src/queue.ts': QUEUE.replace('retryDelay', 'backoff') }],
    ['retryDelay', 'a move to another file', { 'src/queue.ts': '// empty\n', 'src/db.ts': QUEUE }],
    [
      'src/queue.ts#retryDelay',
      'an edit inside',
      { 'src/queue.ts': inside },
      'src/queue.ts#retryDelay has changed',
    ],
    ['retryDelay()', 'removal', { 'src/queue.ts': '// empty\n' }, 'src/queue.ts#retryDelay is gone'],
  ]
  for (const [evidence, change, files, reason] of cases)
    it(`${evidence} is ${reason ? 'stale' : 'fresh'} after ${change}`, async () => {
      const { repo, agent } = scratchProject(FILES)
      await note(agent, FACT, { evidence: [evidence] })
      repo.commit('Change it', files)
      const [{ stale, staleReason }] = await factsFor(agent, 'backoff')
      expect([stale, staleReason]).to.deep.equal([reason && true, reason])
    })

  it('is fresh again when the edit is undone, or when it is confirmed', async () => {
    const { repo, agent } = scratchProject(FILES)
    const { id } = await note(agent, FACT, { evidence: ['src/queue.ts:4'] })
    const isStale = async () => (await show(agent, { ref: id })).answers[0].stale
    repo.write({ 'src/queue.ts': inside })
    expect(await isStale()).to.equal(true)
    repo.write({ 'src/queue.ts': QUEUE })
    expect(await isStale()).to.equal(undefined)
    repo.write({ 'src/queue.ts': `\n${inside}` })
    await note(agent, FACT, { evidence: ['src/queue.ts:5'] })
    expect(await isStale()).to.equal(undefined)
  })

  const rewrites: [change: string, files: Files][] = [
    ['under a new name', { 'src/queue.ts': inside.replace('retryDelay', 'backoff') }],
    ['in a new file', { 'src/queue.ts': null, 'src/jobs.ts': inside.replace('retryDelay', 'backoff') }],
  ]
  for (const [change, files] of rewrites)
    it(`is one fresh fact once confirmed against code that was rewritten ${change}`, async () => {
      const { repo, agent } = scratchProject(FILES)
      await note(agent, FACT, { evidence: ['retryDelay'] })
      repo.commit('Rewrite it', files)
      await note(agent, FACT, { evidence: ['backoff'] })
      const facts = await factsFor(agent, 'backoff linear')
      expect(facts.map(({ stale, evidence }) => [stale, evidence?.length])).to.deep.equal([[undefined, 1]])
    })

  it('stays stale when only its other evidence is cited again', async () => {
    const { repo, agent } = scratchProject(FILES)
    await note(agent, FACT, { evidence: ['retryDelay', 'drain'] })
    repo.write({ 'src/queue.ts': inside })
    await note(agent, FACT, { evidence: ['drain'] })
    expect((await factsFor(agent, 'backoff'))[0].staleReason).to.equal('src/queue.ts#retryDelay has changed')
  })

  it('is judged for a teammate on the shared branch, not on uncommitted work', async () => {
    const { repo, owner } = scratchProject(FILES)
    await note(owner, FACT, { evidence: ['retryDelay'] })
    repo.write({ 'src/queue.ts': inside })
    expect((await sharedFacts(owner, 'src', 'backoff'))[0]).not.to.have.property('stale')
    repo.commit('Square the delay')
    expect((await sharedFacts(owner, 'src', 'backoff'))[0]).to.include({ stale: true })
  })
})

describe('a fact that cites one of several like definitions', () => {
  const files = {
    'a.ts': `export function parse(a: string): string
export function parse(a: unknown) {
  return a
}
export class Queue {
  close() { return 0 }
}
export class Stack {
  close() { return 0 }
}
export const RETRY_LIMIT = 3
export const WORKERS = 3
`,
    'b.py': 'setup()\n@login_required\n@route(\n    "/a",\n)\ndef view():\n    pass\n',
    'C.java': 'class Cart {\n  Cart() {}\n  int size;\n}\n',
  }
  const cases: [evidence: string, file: keyof typeof files, old: string, next: string, fate?: string][] = [
    ['parse', 'a.ts', 'return a', 'return 7', 'has changed'],
    ['Queue.close', 'a.ts', 'return 0', 'return 9', 'has changed'],
    ['Queue.close', 'a.ts', 'close() { return 0 }', '', 'is gone'],
    ['Queue.close', 'a.ts', 'Queue', 'Line'],
    ['Stack.close', 'a.ts', 'return 0', 'return 9'],
    ['RETRY_LIMIT', 'a.ts', 'export const RETRY_LIMIT = 3', '', 'is gone'],
    ['RETRY_LIMIT', 'a.ts', 'RETRY_LIMIT', 'ATTEMPTS'],
    ['RETRY_LIMIT', 'a.ts', 'WORKERS = 3', 'WORKERS = 4'],
    ['view', 'b.py', '@login_required', '', 'has changed'],
    ['view', 'b.py', '/a', '/b', 'has changed'],
    ['view', 'b.py', 'setup()', 'start()'],
    ['Cart', 'C.java', 'int size', 'long size', 'has changed'],
  ]
  for (const [evidence, file, old, next, fate] of cases)
    it(`${evidence} ${fate ?? 'is the same'} after "${old}" becomes "${next}"`, async () => {
      const { repo, agent } = scratchProject(files)
      await note(agent, FACT, { evidence: [evidence] })
      repo.write({ [file]: files[file].replace(old, next) })
      const [{ staleReason }] = await factsFor(agent, 'backoff')
      expect(staleReason).to.equal(fate && `${file}#${evidence} ${fate}`)
    })

  it('asks which of two methods in one file', async () => {
    const { agent } = scratchProject(files)
    const { hint } = await failsWith('ambiguous_evidence', note(agent, FACT, { evidence: ['close'] }))
    expect(hint).to.include('a.ts#Queue.close or a.ts#Stack.close')
  })
})

describe('other evidence', () => {
  it('makes a fact stale when a fact under it is retired or stale', async () => {
    const { repo, agent } = scratchProject(FILES)
    const base = await note(agent, FACT, { evidence: ['retryDelay'] })
    await note(agent, 'Ten attempts fit in a minute', { evidence: [base.id] })
    const reason = async () => (await factsFor(agent, 'attempts minute'))[0].staleReason
    await note(agent, FACT, { key: 'backoff', evidence: ['retryDelay'] })
    expect(await reason()).to.equal(undefined)
    repo.write({ 'src/queue.ts': inside })
    expect(await reason()).to.match(/which it rests on, is stale$/)
    const next = await note(agent, 'Backoff is quadratic', { key: 'backoff' })
    expect(await reason()).to.match(/was superseded$/)
    await note(agent, 'Late retries are rare', { evidence: [next.id] })
    await forget(agent, { id: next.id })
    expect((await factsFor(agent, 'late rare'))[0].staleReason).to.equal(
      `fact ${next.id}, which it rests on, was retracted`,
    )
    await note(agent, 'Late retries are rare', { evidence: [(await note(agent, 'Jobs mostly succeed')).id] })
    expect((await factsFor(agent, 'late rare'))[0]).not.to.have.property('stale')
  })

  it("rests a fact on a commit's paths, and keeps a URL as it is", async () => {
    const { repo, owner } = scratchProject(FILES)
    const sha = repo.commit('Plan the queue', { 'docs/plan.md': 'Queue', 'src/db.ts': '' })
    await note(owner, FACT, { evidence: [sha.slice(0, 8), 'https://example.com/a?b#c'] })
    const [{ paths, evidence }] = await factsFor(owner, 'backoff')
    expect(paths).to.deep.equal(['docs/plan.md', 'src/db.ts'])
    expect(evidence).to.deep.equal([
      { kind: 'commit', ref: sha },
      { kind: 'url', ref: 'https://example.com/a?b#c' },
    ])
    expect(await sharedFacts(owner, 'src', 'backoff')).to.deep.equal([])
  })

  it('names no evidence that the reader cannot see', async () => {
    const { owner, agent } = scratchProject(FILES)
    const unapproved = await note(agent, 'The provider throttles bursts', { paths: ['src'] })
    await note(owner, FACT, { evidence: [unapproved.id] })
    await forget(owner, { id: unapproved.id })
    expect((await sharedFacts(owner, 'src', 'backoff'))[0]).not.to.have.any.keys('evidence', 'stale')
  })

  it('fails alike for a private file and a missing one, and asks which of two symbols', async () => {
    const { agent } = scratchProject({ ...FILES, '.env': 'A=1\n', 'src/other.ts': QUEUE })
    for (const evidence of ['.env', 'nowhere.ts', 'src/db.ts:90-99', '../outside', 'abcdef012345'])
      await failsWith('unknown_evidence', note(agent, FACT, { evidence: [evidence] }))
    const { hint } = await failsWith('ambiguous_evidence', note(agent, FACT, { evidence: ['drain'] }))
    expect(hint).to.include('src/other.ts#drain or src/queue.ts#drain')
  })

  it('takes any reference as something that exists, or refuses it clearly', async () => {
    const { agent } = scratchProject(FILES)
    await ask(agent, { question: 'queue' })
    const view = localView(agent, checkoutOf(agent))
    const piece = fc.oneof(
      fc.constantFrom('src/queue.ts', 'src', ':', '#', '-', '3', 'L', 'drain', '.'),
      fc.string(),
    )
    fc.assert(
      fc.property(fc.array(piece, { minLength: 1, maxLength: 5 }), (pieces) => {
        try {
          expect(['.', 'src', ...Object.keys(FILES)]).to.include.members(
            cite(pieces.join(''), { view, toPath: (path) => path }).paths,
          )
        } catch (error) {
          expect(error).to.be.instanceOf(KnosError)
        }
      }),
      seeded(300),
    )
  })
})
