import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { ask } from '../../src/actions/ask'
import { claim } from '../../src/actions/claim'
import { done } from '../../src/actions/done'
import { forget } from '../../src/actions/forget'
import { show } from '../../src/actions/show'
import { status } from '../../src/actions/status'
import { MINUTE } from '../../src/text/time'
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

  it('keeps held paths out of other answers, before the limit, and says so', async () => {
    const { other, holder, owner } = await withClaim()
    const reply = await ask(other, { question: 'walnut' })
    expect([reply.answers.map(({ paths }) => paths), reply.held.length]).to.eql([[['src-old/a.ts']], 1])
    expect(
      (await ask(other, { question: 'walnut queue', limit: 1 })).answers.flatMap(({ paths }) => paths),
    ).not.to.include('src/queue.ts')
    expect((await ask(other, { question: 'notes' })).held).to.eql([])
    expect((await show(other, { ref: 'src/queue.ts' })).status).to.equal('withheld')
    await failsWith(
      'unknown_id',
      forget(other, { id: (await show(owner, { ref: 'src/queue.ts' })).answers[0]?.id ?? '' }),
    )
    for (const reader of [holder, owner])
      expect(await refsOf(reader, 'queue migration')).to.eql(['src/queue.ts:1'])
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
    const { repo, statusFor } = await withClaim()
    repo.commit(
      'Sweep the pecans',
      Object.fromEntries([...Array.from({ length: 60 }, (_, at) => [`a/${at}`, 'x']), ['src/z', 'x']]),
    )
    expect([await statusFor('pecans'), await statusFor('pecans', 'I need it')]).to.eql([
      'withheld',
      'answered',
    ])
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
