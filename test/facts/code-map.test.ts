import { expect } from 'chai'
import { about } from '../../src/actions/about'
import { ask } from '../../src/actions/ask'
import { claim } from '../../src/actions/claim'
import { importFacts } from '../../src/actions/facts/import-facts'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { route } from '../../src/actions/route'
import { share } from '../../src/actions/sharing/share'
import { connectAgent } from '../support/mcp'
import { asAgent, scratchProject } from '../support/project'
import { FILES, note, QUEUE } from './project'

const TEAMMATE = `0x${'12'.repeat(20)}`

function shop() {
  const project = scratchProject({
    ...FILES,
    'src/README.md': '# Server code\n',
    'app/main.ts': "import { drain } from '../src/queue'\nexport class App {\n  start() { drain() }\n}\n",
  })
  project.repo.commit('Slow down bursts', {
    'src/queue.ts': `${QUEUE}// tuned\n`,
    'config/limits.yml': 'a: 1\n',
  })
  project.repo.commit('Tidy up', { 'src/queue.ts': QUEUE, 'config/limits.yml': 'a: 2\n' })
  return project
}

describe('about', () => {
  it("gives a file's facts, outline, imports, importers, latest commits and holder", async () => {
    const { owner, agent } = shop()
    await note(owner, 'Backoff is linear', { about: 'src/queue.ts' })
    await claim(agent, { topic: 'jitter', paths: ['src'] })
    const reply = await about(owner, { thing: 'queue.ts' })
    expect(reply).to.deep.include({ imports: ['src/db.ts'], importers: ['app/main.ts'] })
    expect(reply.outline?.[0]).to.deep.equal({ name: 'retryDelay', kind: 'function', line: 3, endLine: 5 })
    expect(reply.answers.slice(1).map(({ text }) => text)).to.deep.equal([
      'Backoff is linear',
      'Tidy up',
      'Slow down bursts',
      'Start the project',
    ])
    expect(reply.holders?.map(({ by }) => by)).to.deep.equal(['agent'])
  })

  it('keeps the facts and commits of a file that was renamed', async () => {
    const { repo, owner } = shop()
    await note(owner, 'Backoff is linear', { evidence: ['retryDelay'] })
    repo.commit('Rename the queue', { 'src/queue.ts': null, 'src/jobs.ts': QUEUE })
    const texts = (await about(owner, { thing: 'src/jobs.ts' })).answers.map(({ text }) => text)
    expect(texts).to.include.members(['Backoff is linear', 'Tidy up'])
  })

  it('describes a folder, a symbol and a topic, and says so when it knows nothing', async () => {
    const { owner, agent } = shop()
    await note(owner, 'App must start once', { about: 'lifecycle' })
    const folder = await about(agent, { thing: './src/' })
    expect(folder).to.deep.include({
      contents: ['src/README.md', 'src/db.ts', 'src/queue.ts'],
      importers: ['app/main.ts'],
      imports: [],
    })
    expect((await about(agent, { thing: '.' })).contents).to.deep.equal(['app/', 'config/', 'docs/', 'src/'])
    const symbol = await about(agent, { thing: 'App' })
    expect(symbol.answers.map(({ source }) => source.kind)).to.deep.equal(['symbol', 'fact', 'commit'])
    expect(symbol.outline?.map(({ name }) => name)).to.deep.equal(['start'])
    expect((await about(agent, { thing: 'App.start' })).answers[0].source.ref).to.equal('app/main.ts:3')
    expect((await about(agent, { thing: 'Lifecycle' })).answers[0].text).to.equal('App must start once')
    expect((await about(agent, { thing: 'kubernetes' })).status).to.equal('nothing')
  })

  it('finds a fact by any spelling of its symbol, or by a path that is only its subject', async () => {
    const { owner, agent } = shop()
    await note(owner, 'It runs once', { about: 'App.start' })
    await importFacts(owner, { content: '## src/db.ts\n- It is pooled' })
    const texts = async (thing: string) => (await about(agent, { thing })).answers.map(({ text }) => text)
    for (const thing of ['App.start', 'App::start()', 'start'])
      expect(await texts(thing)).to.include('It runs once')
    expect(await texts('src/db.ts')).to.include('It is pooled')
  })

  it('takes cited lines as the definition there, and lines past the end as their file', async () => {
    const { owner, agent } = shop()
    const thing = 'src/queue.ts:3-5'
    expect(await about(agent, { thing })).to.deep.equal(await about(agent, { thing: 'retryDelay' }))
    expect((await about(agent, { thing: 'src/queue.ts:900' })).thing?.kind).to.equal('file')
    await claim(asAgent(owner, 'other'), { topic: 'rewrite', paths: ['src/queue.ts'] })
    expect((await about(agent, { thing })).held[0]?.paths).to.eql(['src/queue.ts'])
  })

  it('answers "where is it defined?" with file and line', async () => {
    const { answers } = await ask(shop().agent, { question: 'Where is drain defined?' })
    expect(answers[0].source.ref).to.equal('src/queue.ts:7')
  })
})

describe('route', () => {
  it('leads from the text to what is imported and what changes with it, each with its reason', async () => {
    const { files = [], answers } = await route(shop().agent, { goal: 'add jitter to the retry delay' })
    const reasons = Object.fromEntries(files.map(({ path, reason }) => [path, reason]))
    expect(files[0].path).to.equal('src/queue.ts')
    expect(reasons['config/limits.yml']).to.equal('changed with src/queue.ts in 2 of 3 commits')
    expect(reasons['src/db.ts']).to.include('is imported by src/queue.ts')
    expect(answers.map(({ paths }) => paths[0])).to.deep.equal(files.map(({ path }) => path))
  })

  it('does not start with the changelog', async () => {
    const { repo, agent } = shop()
    repo.commit('Note the retry jitter', {
      'CHANGELOG.md': '- retry delay jitter\n- jitter of the retry delay\n',
    })
    const paths = (await route(agent, { goal: 'retry delay jitter' })).files?.map(({ path }) => path)
    expect(paths?.indexOf('CHANGELOG.md')).to.be.above(0)
  })

  it('finds files by what past commits said of them, and none for a foreign goal', async () => {
    const { agent } = shop()
    expect((await route(agent, { goal: 'bursts', limit: 1 })).files?.[0].reason).to.match(
      /^changed in \w{8} "Slow down bursts"/,
    )
    expect(await route(agent, { goal: 'kubernetes ingress retry' }))
      .to.include({ status: 'nothing' })
      .and.not.have.property('files')
  })
})

describe('the code map behind the gate', () => {
  const everything = async (context, more = {}) =>
    JSON.stringify([
      ...(await Promise.all(
        ['src/queue.ts', 'src', 'drain', '.'].map((thing) => about(context, { thing, ...more })),
      )),
      await route(context, { goal: 'drain the queue', ...more }),
    ])

  it('names no private file, and treats one as a missing one', async () => {
    const { owner, agent } = shop()
    for (const path of ['app', 'config']) await addPrivate(owner, { path })
    expect(await everything(agent))
      .to.include('src/db.ts')
      .and.not.match(/app\/|config|bursts/)
    expect(await about(agent, { thing: 'app/main.ts' })).to.deep.equal(
      await about(agent, { thing: 'app/none.ts' }),
    )
  })

  it('shows a teammate only the shared folder, and no claim', async () => {
    const { owner, agent } = shop()
    await share(owner, { folders: ['src'], reader: TEAMMATE, commits: 'touching' })
    await claim(owner, { topic: 'jitter', paths: ['src'] })
    expect(await everything(owner, { onBehalfOf: TEAMMATE }))
      .to.include('Tidy up')
      .and.not.match(/app\/|config|docs|jitter/)
    expect((await about(agent, { thing: 'src/db.ts', onBehalfOf: TEAMMATE })).held).to.have.length(1)
  })

  it('marks what another agent holds, over MCP, and leaves none of it out', async () => {
    const { owner, agent: context } = shop()
    await claim(asAgent(owner, 'other'), { topic: 'rewrite', paths: ['src/queue.ts'] })
    const agent = await connectAgent(context)
    expect((await agent.call('route', { goal: 'drain' })).text).to.match(
      /^1\. src\/queue.ts:.*; held by other$/m,
    )
    expect((await agent.call('search', { query: 'where is drain defined?' })).text).to.match(
      /^\[src\/queue.ts:7 [^[]*Held by other/,
    )
    const { text } = await agent.call('about', { thing: 'src/queue.ts' })
    expect(text).to.include('"rewrite" is held by other')
    expect(text)
      .to.include('Outline: 3 function retryDelay, 7 function drain')
      .and.include('Imported by: app/main.ts')
  })
})
