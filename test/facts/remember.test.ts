import { expect } from 'chai'
import { checkoutOf } from '../../src/access/admit'
import { createContext } from '../../src/access/context'
import { ask } from '../../src/actions/ask'
import { claim } from '../../src/actions/claim'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { sql } from '../../src/store/memory/sql'
import { DAY, isoDay } from '../../src/text/time'
import { connectAgent } from '../support/mcp'
import { asAgent, scratchProject, textsOf } from '../support/project'
import { failsWith } from '../support/rejection'
import { scratchRepo } from '../support/repo'
import { FILES, factsFor, note, sharedFacts } from './project'

describe('remember', () => {
  it('keeps the same fact twice as one fact', async () => {
    const { owner, agent } = scratchProject(FILES)
    const first = await note(owner, 'Jobs live in Postgres.', { paths: ['src'] })
    expect(await note(agent, 'jobs  live in `Postgres`')).to.deep.equal({
      id: first.id,
      superseded: [],
      conflictsWith: [],
    })
    expect(await factsFor(agent, 'jobs Postgres')).to.have.length(1)
  })

  it('makes the same words with a path the next version, and keeps their kind', async () => {
    const { owner } = scratchProject(FILES)
    const bare = await note(owner, 'Jobs live in Postgres', { kind: 'Decision' })
    const fuller = await note(owner, 'Jobs live in Postgres', { about: './src/queue.ts' })
    expect(fuller.superseded).to.deep.equal([bare.id])
    const [only, ...others] = await factsFor(owner, 'jobs Postgres')
    expect([only.paths, only.source.label.split(' ')[0], others]).to.deep.equal([
      ['src/queue.ts'],
      'decision',
      [],
    ])
  })

  it('retires by key or by id at once', async () => {
    const { agent } = scratchProject(FILES)
    const first = await note(agent, 'Deploy with the blue script', { key: 'deploy' })
    const second = await note(agent, 'A push to main is a deploy', { key: 'deploy' })
    const third = await note(agent, 'Tags trigger each deploy', { supersedes: second.id })
    expect([second.superseded, third.superseded]).to.deep.equal([[first.id], [second.id]])
    expect(await textsOf(agent, 'deploy')).to.deep.equal(['Tags trigger each deploy'])
  })

  it('has a schema that refuses a second current fact under one key', async () => {
    const { owner } = scratchProject(FILES)
    await note(owner, 'First', { key: 'a' })
    await note(owner, 'Second', { key: 'b' })
    const db = sql(checkoutOf(owner).store)
    db.run("UPDATE facts SET key = 'a'")
    const write =
      "INSERT INTO journal (kind, passage, at, author, text) SELECT 'fact', max(passage), 0, '', '' FROM facts"
    expect(() => db.run(write)).to.throw('a key has one current fact')
  })

  it('retires on a clear correction, says so, and still answers as of before', async () => {
    const { agent, machine } = scratchProject(FILES)
    const old = await note(agent, 'Sessions are stored in Redis')
    const then = isoDay(machine.now())
    machine.advance(2 * DAY)
    const reply = await note(agent, 'We no longer use Redis')
    expect(reply.superseded).to.deep.equal([old.id])
    expect(reply.message).to.include(`knos facts restore ${old.id}`)
    expect((await factsFor(agent, 'Redis')).map(({ id }) => id)).to.deep.equal([reply.id])
    expect((await factsFor(agent, 'Redis', then)).map(({ id }) => id)).to.deep.equal([old.id])
  })

  it('goes back to an earlier value when that is written again', async () => {
    const { agent } = scratchProject(FILES)
    const three = await note(agent, 'The retry limit is 3')
    const five = await note(agent, 'The retry limit is 5')
    expect(await note(agent, 'The retry limit is 3')).to.deep.include({ id: three.id, superseded: [five.id] })
  })

  it('keeps both when unsure, with the newer first and each marked', async () => {
    const { agent } = scratchProject(FILES)
    const old = await note(agent, 'The site is hosted on Heroku')
    const next = await note(agent, 'The site is hosted on a rented machine in Frankfurt')
    expect(next).to.deep.include({ superseded: [], conflictsWith: [old.id] })
    expect(next.message).to.include(`knos facts supersede ${old.id} ${next.id}`)
    const order = async () =>
      (await factsFor(agent, 'where is the site hosted?')).map(({ id, conflictsWith }) => [id, conflictsWith])
    expect(await order()).to.deep.equal([
      [next.id, [old.id]],
      [old.id, [next.id]],
    ])
    await note(agent, 'The site is hosted on Heroku')
    expect((await order())[0][0]).to.equal(old.id)
  })

  it('leaves alone the same setting of another thing', async () => {
    const { agent } = scratchProject(FILES)
    await note(agent, 'The timeout is 30s', { about: 'uploads' })
    expect(await note(agent, 'The timeout is 5s', { about: 'search' })).to.deep.include({
      superseded: [],
      conflictsWith: [],
    })
  })

  it('ranks a fact above an older commit that it contradicts, and no other', async () => {
    const { repo, agent } = scratchProject(FILES)
    repo.commit('Set the retry limit: the retry limit is 3')
    repo.commit('Fix the parser crash on empty input')
    await note(
      agent,
      'The retry limit is 5, because the payment provider times out under load on most weekday mornings',
    )
    await note(agent, 'The parser is recursive')
    const first = async (question: string) =>
      (await ask(agent, { question, limit: 1 })).answers[0].source.kind
    expect([await first('what is the retry limit?'), await first('parser crash')]).to.deep.equal([
      'fact',
      'commit',
    ])
  })

  it('lets no agent retire, match or learn of a private fact', async () => {
    const { owner, agent } = scratchProject(FILES)
    await addPrivate(owner, { path: 'docs' })
    const secret = await note(owner, 'The retry limit is 3', { paths: ['docs/plan.md'], key: 'retries' })
    const same = await note(agent, 'The retry limit is 3')
    expect(same.id).not.to.equal(secret.id)
    expect((await note(agent, 'The retry limit is 5', { key: 'retries' })).superseded).to.deep.equal([
      same.id,
    ])
    await failsWith('unknown_id', note(agent, 'Anything', { supersedes: secret.id }))
    expect((await factsFor(agent, 'retry limit')).map((fact) => fact.conflictsWith)).to.deep.equal([
      undefined,
    ])
    expect((await factsFor(owner, 'retry limit'))[1])
      .to.include({ id: secret.id })
      .and.have.property('conflictsWith')
  })

  it("gives agents the owner's fact as if its private twin and rivals were not there", async () => {
    const { owner, agent } = scratchProject(FILES)
    await note(owner, 'The retry limit is 3')
    await note(owner, 'The retry limit is 4', { paths: ['.env'] })
    expect(await textsOf(agent, 'retry limit')).to.include('The retry limit is 3')
    await note(owner, 'The retry limit is 4')
    expect((await factsFor(agent, 'retry limit')).map(({ text }) => text)).to.deep.equal([
      'The retry limit is 4',
    ])
  })

  it('makes a fact about a private file private, whoever writes it', async () => {
    const { owner, agent } = scratchProject(FILES)
    await note(agent, 'Holds the staging settings', { about: '.env' })
    await note(agent, 'Rotate staging logins monthly', { about: 'credentials' })
    expect(await textsOf(agent, 'staging')).to.deep.equal(['Rotate staging logins monthly'])
    expect(await textsOf(owner, 'staging')).to.have.length(2)
  })

  it('does not retire a fact on a path that another agent holds', async () => {
    const { owner, agent } = scratchProject(FILES)
    await note(owner, 'The retry limit is 3', { paths: ['src/queue.ts'], key: 'retries' })
    await claim(asAgent(owner, 'other'), { topic: 'rewrite', paths: ['src'] })
    expect((await note(agent, 'The retry limit is 5')).superseded).to.deep.equal([])
    await failsWith('held', note(agent, 'Retry twice', { key: 'retries' }))
  })

  it('carries a personal fact into every repo, and never to a teammate', async () => {
    const { owner, machine } = scratchProject(FILES)
    await note(owner, 'I prefer tabs', { personal: true })
    const next = await note(owner, 'I prefer spaces now', { personal: true, evidence: ['src/queue.ts'] })
    const elsewhere = asAgent(createContext({ cwd: scratchRepo({ 'a.md': 'a' }).root, machine }))
    expect((await factsFor(elsewhere, 'prefer')).map(({ id, stale }) => [id, stale])).to.deep.equal([
      [next.id, undefined],
    ])
    expect(await sharedFacts(owner, '.', 'prefer')).to.deep.equal([])
  })

  it('refuses bad input, and writes nothing', async () => {
    const { owner } = scratchProject(FILES)
    await failsWith('bad_kind', note(owner, 'Pelicans', { kind: 'rumour' }))
    await failsWith('too_large', note(owner, 'Pelicans', { key: 'k'.repeat(2000) }))
    await failsWith(
      'bad_evidence',
      note(owner, 'Pelicans', { evidence: [`https://ci:${'hunter'}2@ci.test/1`] }),
    )
    expect(await textsOf(owner, 'pelicans')).to.deep.equal([])
  })

  it('takes one id or a list over MCP, and lists them as arrays', async () => {
    const agent = await connectAgent(scratchProject(FILES).agent)
    const old = await agent.call('remember', { fact: 'Drain by hand', evidence: 'src/queue.ts:7-9' })
    const next = await agent.call('remember', { fact: 'A timer drains it', supersedes: [old.data.id] })
    expect(next.text).to.include(`It replaces ${old.data.id}`)
    const { tools } = await agent.client.listTools()
    expect(tools.find(({ name }) => name === 'remember')?.inputSchema.properties?.evidence).to.include({
      type: 'array',
    })
  })
})
