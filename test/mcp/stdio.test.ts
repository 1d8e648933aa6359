import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js'
import { expect } from 'chai'
import { knosJson, startKnos } from '../support/cli'
import { type Agent, startAgent } from '../support/mcp'
import { scratchProject } from '../support/project'
import { repoAt } from '../support/repo'
import { scratchDir } from '../support/scratch'

describe('the MCP server on stdio', () => {
  const running: Agent[] = []
  const start = async (...args: Parameters<typeof startAgent>) => {
    const agent = await startAgent(...args)
    running.push(agent)
    return agent
  }
  afterEach(() => Promise.all(running.splice(0).map((agent) => agent.close())))

  it('lists its tools briefly, each annotated and taking a repo', async () => {
    const listed = await (await start(scratchProject().place)).client.listTools()
    expect(JSON.stringify(listed).length).to.be.below(7000)
    for (const { name, annotations, inputSchema } of listed.tools) {
      expect(inputSchema.properties, name).to.have.property('repo')
      expect(annotations?.readOnlyHint, name).to.equal(
        ['search', 'read', 'about', 'route', 'brief'].includes(name),
      )
      expect(annotations?.destructiveHint ?? false, name).to.equal(name === 'forget')
    }
  })

  it('remembers, finds, reads and forgets, across processes', async () => {
    const { place } = scratchProject()
    const [first, second] = await Promise.all([start(place), start(place)])
    const { id } = (await first.call('remember', { fact: 'Deploys are frozen in December', about: null }))
      .data
    const found = await second.call('search', { query: 'when are deploys frozen?', from: '', as_of: '' })
    expect(found.text).to.contain('Deploys are frozen in December').and.contain(id)
    expect((await second.call('read', { ref: id })).data.answers[0].id).to.equal(id)
    await second.call('forget', { id, reason: 'it is January' })
    expect((await first.call('search', { query: 'frozen deploys' })).data.status).to.equal('nothing')
  })

  it('says who made a commit in the text too, since some hosts show the model nothing else', async () => {
    const { place, repo } = scratchProject()
    repo.commit('Drop the Redis queue', { 'src/queue.txt': 'jobs' })
    const { text } = await (await start(place)).call('search', { query: 'who dropped Redis?' })
    expect(text).to.match(/^\[commit \w{8} [\d-]{10} by Test Author \| src\/queue.txt \|/)
  })

  it('explains a wrong or misspelt argument, and goes on', async () => {
    const agent = await start(scratchProject().place)
    const inputs = [
      {},
      { query: 7 },
      { query: 'shop', onBehalfOf: '0x1' },
      { query: '' },
      { query: 'shop', limit: 0 },
    ]
    for (const input of inputs) expect((await agent.call('search', input)).data.error.hint).to.be.a('string')
    expect((await agent.call('search', { query: 'shop' })).failed).to.equal(false)
  })

  it('tells apart two clients of one name, and two conversations on one connection', async () => {
    const { place } = scratchProject()
    const [first, second] = await Promise.all([start(place, 'same'), start(place, 'same')])
    await first.call('claim', { topic: 'shop' }, { threadId: 'one' })
    expect((await second.call('claim', { topic: 'shop' })).failed).to.equal(true)
    expect((await first.call('search', { query: 'shop' }, { threadId: 'two' })).data.status).to.equal(
      'withheld',
    )
    expect((await first.call('done', {}, { threadId: 'one' })).text).to.equal('Released "shop".')
  })

  it('lets a conversation resume its claim only once its server has died', async () => {
    const { place } = scratchProject()
    const session = { ...place, env: { ...place.env, CLAUDE_CODE_SESSION_ID: 'abc' } }
    const [first, second] = await Promise.all([start(session, 'claude-code'), start(session, 'claude-code')])
    await first.call('claim', { topic: 'shop' })
    expect((await second.call('search', { query: 'shop' })).data.status).to.equal('withheld')
    await first.close()
    expect((await second.call('search', { query: 'shop' })).data.status).to.equal('answered')
  })

  it('never takes the home folder for the repo, and uses `repo` or roots instead', async () => {
    const { place, machine, repo } = scratchProject()
    repoAt(machine.home).git('init', '-q')
    const atHome = { ...place, cwd: machine.home }
    const client = new Client({ name: 'editor', version: '1' }, { capabilities: { roots: {} } })
    client.setRequestHandler(ListRootsRequestSchema, () => ({
      roots: [{ uri: pathToFileURL(repo.root).href }],
    }))
    const [bare, withRoots] = await Promise.all([start(atHome), start(atHome, 'editor', client)])
    expect((await bare.call('search', { query: 'shop' })).data.error.code).to.equal('not_a_repo')
    expect((await bare.call('search', { query: 'shop', repo: scratchDir() })).data.error.hint).to.contain(
      '`repo`',
    )
    expect((await bare.call('search', { query: 'shop', repo: repo.root })).data.status).to.equal('answered')
    expect((await withRoots.call('search', { query: 'shop' })).data.status).to.equal('answered')
  })

  it('starts afresh when memory.db is deleted under it', async () => {
    const { place } = scratchProject()
    const agent = await start(place)
    await agent.call('remember', { fact: 'Deploys are frozen' })
    rmSync(join((await knosJson(place, 'point')).folder, 'memory.db'))
    await knosJson(place, 'remember', 'Walnuts are ordered weekly')
    const statusOf = async (query: string) => (await agent.call('search', { query })).data.status
    expect([await statusOf('frozen'), await statusOf('walnuts'), await statusOf('shop')]).to.eql([
      'nothing',
      'answered',
      'answered',
    ])
  })

  it('refuses server/discover, answers what it was sent, and exits with its host', async () => {
    const requests = [
      { method: 'server/discover' },
      {
        method: 'initialize',
        params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'a', version: '1' } },
      },
      { method: 'tools/call', params: { name: 'search', arguments: { query: 'shop' } } },
    ]
    const input = requests
      .map((request, id) => `${JSON.stringify({ jsonrpc: '2.0', id, ...request })}\n`)
      .join('')
    const { code, stdout } = await startKnos(scratchProject().place, ['mcp'], input).ended
    const [discover, , search] = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
    expect([code, discover.error.code, search.result.structuredContent.status]).to.eql([
      0,
      -32601,
      'answered',
    ])
  })
})
