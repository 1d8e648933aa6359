import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { checkoutOf } from '../../src/access/admit'
import { brief } from '../../src/actions/agents/brief'
import { ask } from '../../src/actions/ask'
import { claim } from '../../src/actions/claim'
import { done } from '../../src/actions/done'
import { forget } from '../../src/actions/forget'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { remember } from '../../src/actions/remember'
import { show } from '../../src/actions/show'
import { status } from '../../src/actions/status'
import { insertClaim } from '../../src/store/memory/claims'
import { MINUTE } from '../../src/text/time'
import { knos } from '../support/cli'
import { connectAgent } from '../support/mcp'
import { asAgent, refsOf, scratchProject } from '../support/project'
import { fakeToken } from '../support/property'
import { failsWith } from '../support/rejection'

async function withClaim() {
  const project = scratchProject({
    'src/queue.ts': '// walnut migration of the queue',
    'src-old/a.ts': '// walnut notes',
  })
  const [holder, other] = [asAgent(project.owner, 'holder'), asAgent(project.owner, 'other')]
  await claim(holder, { topic: 'queue migration', paths: ['src'] })
  const statusFor = async (question: string, override?: string) =>
    (await ask(other, { question, override })).status
  return { ...project, holder, other, statusFor }
}

describe('a claim', () => {
  it('withholds a question with every word of its topic, telling only who and until when', async () => {
    const { other, owner } = await withClaim()
    const reply = await ask(other, { question: 'How are the queues being migrated?' })
    expect(reply).to.deep.include({ status: 'withheld', answers: [] })
    expect(reply.held).to.have.length(1)
    expect(reply.held[0])
      .to.include({ topic: 'queue migration', by: 'holder' })
      .and.have.keys('topic', 'by', 'until')
    expect((await status(owner)).claimEvents[0]).to.include({
      kind: 'stand_down',
      agent: 'other',
      holder: 'holder',
    })
  })

  it('gives other questions their true answers, marked as held', async () => {
    const { other, holder, owner } = await withClaim()
    const reply = await ask(other, { question: 'walnut' })
    expect(reply.answers.map(({ id }) => id)).to.eql(
      (await ask(owner, { question: 'walnut' })).answers.map(({ id }) => id),
    )
    expect(reply.answers.map(({ paths, heldBy }) => [paths[0], heldBy])).to.have.deep.members([
      ['src/queue.ts', 'holder'],
      ['src-old/a.ts', undefined],
    ])
    expect(reply.held.map(({ paths }) => paths)).to.eql([['src/queue.ts']])
    expect((await ask(other, { question: 'notes' })).held).to.eql([])
    for (const reader of [holder, owner])
      expect(await refsOf(reader, 'queue migration')).to.eql(['src/queue.ts:1'])
  })

  it('withholds a held file by its path or id, naming it, and keeps it from being forgotten', async () => {
    const { other, owner } = await withClaim()
    const id = (await show(owner, { ref: 'src/queue.ts' })).answers[0]?.id ?? ''
    for (const ref of ['src/queue.ts', id]) {
      const { status, answers, message } = await show(other, { ref })
      expect([status, answers]).to.eql(['withheld', []])
      expect(message).to.contain('covers src/queue.ts.')
    }
    await failsWith('held', forget(other, { id }))
  })

  it('names the overlapping path in a refusal, unless it is private', async () => {
    const { other, holder, owner } = await withClaim()
    await claim(holder, { topic: 'pricing', paths: ['docs/deals/acme.md'] })
    const named = async (path: string) =>
      (await claim(other, { topic: 'lint', paths: ['src-old', path] })).held.map(({ paths }) => paths)
    expect([await named('src/queue.ts'), await named('docs')]).to.eql([
      [['src/queue.ts']],
      [['docs/deals/acme.md']],
    ])
    await addPrivate(owner, { path: 'docs/deals' })
    expect(await named('docs')).to.eql([['docs']])
  })

  const TOPICS: [held: string, same: string[], different: string[]][] = [
    [
      'sign in',
      ['signing in', 'the sign-in page', 'signIn', 'signin'],
      ['sign up', 'sign out', 'sign cookies'],
    ],
    ['log out button', ['logout button'], ['log in button', 'log button']],
    ['scale up workers', ['workers scaling up'], ['scale down workers']],
    ['bug in parser', ['parser bug'], ['bug in lexer']],
  ]
  for (const [topic, same, different] of TOPICS)
    it(`tells "${topic}" from "${different[0]}"`, async () => {
      const { holder, other, statusFor } = await withClaim()
      await claim(holder, { topic })
      for (const words of same)
        expect([await statusFor(words), (await claim(other, { topic: words })).status], words).to.eql([
          'withheld',
          'held',
        ])
      for (const words of different) {
        expect(await statusFor(words), words).not.to.equal('withheld')
        expect((await claim(other, { topic: words })).status, words).to.equal('claimed')
        expect((await done(other, { topic: words })).released, words).to.have.length(1)
      }
    })

  it('still binds, renews and is released when it was stored without its particle', async () => {
    const { holder, owner, machine, statusFor } = await withClaim()
    const [since, until] = [machine.now(), machine.now() + MINUTE]
    const stored = { work: ['sign'], topic: 'sign in', paths: [], secret: false, since, until }
    insertClaim(checkoutOf(owner).store, { ...stored, holder: { id: 'holder', name: 'holder' } })
    expect(await statusFor('how does sign in work?')).to.equal('withheld')
    for (const topic of ['sign in', 'sign'])
      expect((await claim(holder, { topic })).status).to.equal('claimed')
    expect((await done(holder, { topic: 'sign in' })).released).to.eql([{ topic: 'sign in', by: 'holder' }])
  })

  it('tells its holder of an override once, in whatever reply comes next', async () => {
    const { holder, owner } = await withClaim()
    const { id } = await remember(owner, { fact: 'Pecans are roasted' })
    const calls = [
      () => ask(holder, { question: 'notes' }),
      () => claim(holder, { topic: 'lint' }),
      () => remember(holder, { fact: 'Almonds keep well' }),
      () => forget(holder, { id }),
      () => brief(holder),
      () => done(holder),
    ]
    for (const [at, call] of calls.entries()) {
      const other = asAgent(owner, `agent ${at}`)
      const taken = await claim(other, { topic: 'queue migration', override: 'it is urgent' })
      expect(taken.overrides).to.equal(undefined)
      expect((await call()).overrides).to.eql([
        { topic: 'queue migration', by: `agent ${at}`, reason: 'it is urgent' },
      ])
      expect((await ask(holder, { question: 'notes' })).overrides).to.equal(undefined)
    }
  })

  it('tells of an override over MCP and at the command line, without a private reason', async () => {
    const { other, owner, place } = await withClaim()
    await addPrivate(owner, { path: 'deals/acme.md' })
    const agent = await connectAgent(asAgent(owner, 'busy'))
    await agent.call('claim', { topic: 'pecans' })
    const reasons = ['it is urgent', `to use ${fakeToken()}`, 'see deals/acme.md']
    for (const [at, override] of reasons.entries())
      await ask(asAgent(owner, `a${at}`), { question: 'pecans', override })
    const { text } = await agent.call('search', { query: 'notes' })
    expect(text.match(/overrode your claim on "pecans"/g)).to.have.length(3)
    expect(reasons.filter((reason) => text.includes(reason))).to.eql(['it is urgent'])

    await claim(owner, { topic: 'almonds' })
    await ask(other, { question: 'almonds', override: 'it is urgent' })
    expect((await knos(place, 'ask', 'notes')).stderr).to.contain('other overrode your claim on "almonds"')
  })

  it('yields to a reason for as long as it lives, and the journal keeps the reason', async () => {
    const { holder, owner, statusFor } = await withClaim()
    await failsWith('empty', statusFor('queue migration', ' '))
    expect([
      await statusFor('queue migration', 'production is down'),
      await statusFor('queue migration'),
    ]).to.eql(['answered', 'answered'])
    expect((await status(owner)).claimEvents[0]).to.include({
      kind: 'override',
      agent: 'other',
      reason: 'production is down',
    })
    await done(holder)
    await claim(holder, { topic: 'queue migration' })
    expect(await statusFor('queue migration')).to.equal('withheld')
  })

  it('lapses after 30 minutes, whatever else its holder or others do', async () => {
    const { holder, machine, statusFor } = await withClaim()
    machine.advance(29 * MINUTE)
    await ask(holder, { question: 'notes' })
    expect(await statusFor('queue migration')).to.equal('withheld')
    machine.advance(2 * MINUTE)
    expect(await statusFor('queue migration')).to.equal('answered')
  })

  it("is renewed by its holder's work on it", async () => {
    const { holder, machine, statusFor } = await withClaim()
    const work = [
      () => ask(holder, { question: 'queue migration' }),
      () => show(holder, { ref: 'src/queue.ts' }),
      () => claim(holder, { topic: 'migrate queue' }),
    ]
    for (const act of work) {
      machine.advance(20 * MINUTE)
      await act()
    }
    machine.advance(20 * MINUTE)
    expect(await statusFor('queue migration')).to.equal('withheld')
  })

  it('refuses the same work or overlapping paths, and nothing else', async () => {
    const { other, owner } = await withClaim()
    const tries = [
      { topic: 'Migrating queues' },
      { topic: 'lint', paths: ['SRC/queue.ts'] },
      { topic: 'lint', paths: ['.'] },
    ]
    for (const attempt of tries)
      for (const who of [other, owner]) expect((await claim(who, attempt)).status).to.equal('held')
    expect((await claim(other, { topic: 'queue docs', paths: ['src-old'] })).status).to.equal('claimed')
    expect((await claim(other, { topic: 'queue migration', override: 'pairing' })).status).to.equal(
      'overridden',
    )
    await failsWith('vague_topic', claim(other, { topic: 'the' }))
  })

  it('takes a folder written as a glob, and both ends of a symlink', async () => {
    const { repo, other, owner } = await withClaim()
    symlinkSync('src/queue.ts', join(repo.root, 'link.ts'))
    for (const path of ['src/**', 'link.ts', 'src/queue.ts:3'])
      expect((await claim(other, { topic: 'lint', paths: [path] })).status, path).to.equal('held')
    await failsWith('bad_path', claim(owner, { topic: 'lint', paths: ['src/*.ts'] }))
  })

  it('gives an agent that overrides the part of its work that was free', async () => {
    const { other, owner } = await withClaim()
    const taken = await claim(other, { topic: 'lint', paths: ['src', 'src-old'], override: 'it is urgent' })
    expect(taken).to.deep.include({ status: 'overridden', paths: ['src-old'] })
    expect((await claim(owner, { topic: 'tidy', paths: ['src-old'] })).held[0]?.by).to.equal('other')
  })

  it('is named for a commit with more paths than an answer lists', async () => {
    const { repo, other } = await withClaim()
    repo.commit(
      'Sweep the pecans',
      Object.fromEntries([...Array.from({ length: 60 }, (_, at) => [`a/${at}`, 'x']), ['src/z', 'x']]),
    )
    expect((await ask(other, { question: 'pecans' })).answers[0]?.heldBy).to.equal('holder')
  })

  it('is released by its holder or the person, and not by another agent', async () => {
    const { other, owner } = await withClaim()
    expect((await done(other, { topic: 'queue migration' })).released).to.eql([])
    expect((await done(owner, { topic: 'queue' })).released).to.eql([
      { topic: 'queue migration', by: 'holder' },
    ])
  })

  it('does not repeat a topic that holds a credential', async () => {
    const { other, owner } = await withClaim()
    await claim(owner, { topic: `rotate ${fakeToken()}`, paths: ['src-old'] })
    expect((await show(other, { ref: 'src-old/a.ts' })).held[0]?.topic).to.equal('other work')
  })
})
