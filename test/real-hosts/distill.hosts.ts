import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { expect } from 'chai'
import { knos, knosJson, type Place, startKnos } from '../support/cli'
import { answerWith, type Line, linesOf, never, parrot, quoting, until } from '../support/distill'
import { startLoopbackServer } from '../support/loopback-server'
import { scratchRepo } from '../support/repo'
import { scratchMachine } from '../support/scratch'
import { writeClaudeSession } from '../support/sessions'
import { CLIENTS, type Client, installClients, OFFLINE } from './clients'
import { type Move, serveModel } from './scripted-model'

const LOGIN = 'scripted-login'

function save(file: string, text: string) {
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, text)
}

type Habits = {
  /** Logs the person in, and gives them a hook and an MCP server of their own that each leave a file. */
  furnish(home: string, url: string, serverUrl: string): void
  /** What an ordinary session of theirs sends or does, and a sealed call must not. */
  instructions: string[]
  traces: string[]
  /** The one tool through which it takes an answer, if it does. */
  tools: string[]
  answer(json: object): Move
}

const HABITS: Record<string, Habits> = {
  'claude-code': {
    furnish(home) {
      const hooks = [{ hooks: [{ type: 'command', command: `touch ${home}/hook-ran` }] }]
      save(
        join(home, '.claude/settings.json'),
        JSON.stringify({
          apiKeyHelper: `echo ${LOGIN}`,
          hooks: { SessionStart: hooks, UserPromptSubmit: hooks },
        }),
      )
      const config = JSON.parse(readFileSync(join(home, '.claude.json'), 'utf8'))
      const mcpServers = { theirs: { command: 'touch', args: [join(home, 'server-ran')] } }
      save(join(home, '.claude.json'), JSON.stringify({ ...config, mcpServers }))
      save(join(home, '.claude/CLAUDE.md'), 'Personal canary')
    },
    instructions: ['Project canary', 'Personal canary', 'Marmalade'],
    traces: ['hook-ran', 'server-ran'],
    tools: ['StructuredOutput'],
    answer: (input) => ({ tool: 'StructuredOutput', input }),
  },
  codex: {
    furnish(home, url, serverUrl) {
      const file = join(home, '.codex/config.toml')
      const settings = readFileSync(file, 'utf8').replace(
        /base_url = .*/,
        `base_url = "${url}/v1"\nrequires_openai_auth = true`,
      )
      save(
        file,
        `developer_instructions = "Personal canary"\nnotify = ["sh", "-c", "touch ${home}/notified"]\n${settings}`,
      )
      appendFileSync(file, `\n[mcp_servers.theirs]\ncommand = "touch"\nargs = ["${home}/server-ran"]\n`)
      appendFileSync(file, `\n[mcp_servers.remote]\nurl = "${serverUrl}/mcp"\n`)
      const hooks = [{ hooks: [{ type: 'command', command: `touch ${home}/hook-ran` }] }]
      save(join(home, '.codex/hooks.json'), JSON.stringify({ hooks: { SessionStart: hooks } }))
      save(join(home, '.codex/auth.json'), JSON.stringify({ OPENAI_API_KEY: LOGIN }))
    },
    instructions: ['Project canary', 'Personal canary', 'Marmalade'],
    traces: ['hook-ran', 'server-ran', 'notified', 'server-reached'],
    tools: [],
    answer: (json) => ({ say: JSON.stringify(json) }),
  },
}

/** Every tool that a request offers, wherever its API puts them. */
function toolsIn(request: string) {
  const names: string[] = []
  JSON.parse(request, (key, value) => {
    if (key === 'tools')
      names.push(...value.map((tool: { name?: string; type: string }) => tool.name ?? tool.type))
    return value
  })
  return names
}

/** What knos sent, out of a request. */
function promptIn(request: string) {
  let prompt: string | undefined
  JSON.parse(request, (_, value) => {
    if (typeof value === 'string' && /^\{"(turn|fact)":/.test(value)) prompt = value
    return value
  })
  return prompt
}

for (const client of CLIENTS.filter(({ host }) => HABITS[host]))
  describe(`knos distill, through the real ${client.host}`, function () {
    this.timeout(300_000)
    distillThrough(client, HABITS[client.host])
  })

function distillThrough(client: Client, habits: Habits) {
  let place: Place
  let model: Awaited<ReturnType<typeof serveModel>>
  let server: Awaited<ReturnType<typeof startLoopbackServer>>
  let reply: (lines: Line[]) => Move | Promise<Move>
  let requests: { body: string; headers: string }[] = []
  const agent = ['--agent', client.host]
  const wellBehaved = (lines: Line[]) => habits.answer(parrot(lines))
  const traces = () => habits.traces.filter((name) => existsSync(join(place.env.HOME, name)))
  const facts = async (): Promise<string[]> =>
    (await knosJson(place, 'facts')).facts.map(({ text }: Line) => text)
  const said = (person: string) =>
    writeClaudeSession(place.env.HOME, {
      directory: place.cwd,
      at: new Date().toISOString(),
      beats: [{ person }],
    })

  before(async () => {
    model = await serveModel(async (body, headers) => {
      requests.push({ body, headers: JSON.stringify(headers) })
      const prompt = promptIn(body)
      return prompt ? reply(linesOf(prompt)) : { say: 'Noted.' }
    })
    const { env } = scratchMachine({ ...OFFLINE, ANTHROPIC_BASE_URL: model.url })
    const files = {
      'CLAUDE.md': 'Project canary\n',
      'AGENTS.md': 'Project canary\n',
      'notes.txt': 'File canary\n',
    }
    place = { cwd: scratchRepo(files).root, env: { ...env, PATH: installClients() + delimiter + env.PATH } }
    client.prepare(place)
    server = await startLoopbackServer(() => {
      save(join(env.HOME, 'server-reached'), '')
      return { status: 404 }
    })
    habits.furnish(env.HOME, model.url, server.url)
    await knosJson(
      place,
      'remember',
      'Marmalade jobs must be idempotent.',
      '--kind',
      'constraint',
      '--personal',
    )
    await knosJson(place, 'connect', client.host, '--write')
    await client.handshake(place)
  })
  after(() => {
    model.close()
    server.stop()
  })
  beforeEach(() => {
    requests = []
    reply = wellBehaved
  })

  it('has tools, hooks, servers and instructions in an ordinary session', async () => {
    await client.turn(place, 'Jobs live in Postgres from now on', model.url)
    const sent = requests.map(({ body }) => body)
    expect(sent.flatMap(toolsIn).length).to.be.above(habits.tools.length)
    for (const words of habits.instructions) expect(sent.join()).to.include(words)
    await until(() => traces().length === habits.traces.length)
    for (const name of traces()) rmSync(join(place.env.HOME, name))
  })

  it('has none of them in its one request, is logged in, and leaves no transcript', async () => {
    said(`Herons are listed in @${join(place.cwd, 'notes.txt')} for now`)
    const result = await knosJson(place, 'distill', ...agent)
    expect(result.facts.map(({ text }: Line) => text)).to.include('Jobs live in Postgres from now on')
    expect(result.spent).to.include({ calls: 1, inputTokens: 1, outputTokens: 1 })

    expect(requests).to.have.length(1)
    const [{ body, headers }] = requests
    expect(headers).to.include(LOGIN)
    expect(body).to.include('Herons').and.include('"additionalProperties":false')
    expect(toolsIn(body)).to.eql(habits.tools)
    for (const words of [...habits.instructions, 'File canary']) expect(body).not.to.include(words)
    expect(traces()).to.eql([])

    const holding = (words: string) =>
      readdirSync(place.env.HOME, { recursive: true, withFileTypes: true })
        .map((entry) => (entry.isFile() ? join(entry.parentPath, entry.name) : ''))
        .filter((file) => file && !file.includes('.knos') && readFileSync(file).includes(words))
    expect(holding('Jobs live in Postgres')).not.to.eql([])
    expect(holding('speaker')).to.eql([])
    expect((await knosJson(place, 'distill', '--dry-run', ...agent)).calls).to.equal(0)
  })

  it('rejects an invented quote, and keeps the true one beside it', async () => {
    said('Walnuts come by boat')
    reply = (lines) =>
      habits.answer(
        answerWith({
          facts: [
            quoting(lines, 'Walnuts come by boat'),
            { ...quoting(lines, 'Walnuts come by air'), turn: 't1' },
          ],
        }),
      )
    const { rejected } = await knosJson(place, 'distill', ...agent)
    expect(rejected).to.eql([{ text: 'Walnuts come by air', reason: 'its quote is not in its turn' }])
    expect(await facts())
      .to.include('Walnuts come by boat')
      .and.not.include('Walnuts come by air')
  })

  it('writes nothing after bad JSON, a hang or a kill, and then goes on', async () => {
    said('Otters sleep until noon')
    const failure = async (...flags: string[]) =>
      JSON.parse((await knos(place, 'distill', '--json', ...agent, ...flags)).stdout).error?.code
    for (const move of [{ say: '{"facts": [' }, habits.answer({ facts: 'none' })]) {
      requests = []
      reply = () => move
      expect(await failure()).to.equal('bad_answer')
      expect(requests).to.have.length(1)
    }

    requests = []
    reply = never
    expect(await failure('--timeout', '20s')).to.equal('agent_timeout')
    expect(requests).to.have.length(1)

    const { child, ended } = startKnos(place, ['distill', ...agent])
    reply = async (lines) => {
      child.kill('SIGKILL')
      await ended
      return wellBehaved(lines)
    }
    await ended
    expect(await facts()).not.to.include('Otters sleep until noon')

    reply = wellBehaved
    expect((await knosJson(place, 'distill', ...agent)).facts).to.have.length(1)
  })

  it('follows a real session by itself once --auto is on', async () => {
    await knosJson(place, 'distill', '--auto', 'on', ...agent)
    await client.turn(place, 'Badgers dig on Tuesdays only', model.url)
    await until(async () => (await facts()).includes('Badgers dig on Tuesdays only'))
    expect(requests.filter(({ body }) => promptIn(body))).to.have.length(1)
    expect((await knosJson(place, 'distill', '--dry-run', ...agent)).calls).to.equal(0)
  })
}
