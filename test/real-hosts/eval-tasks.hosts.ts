import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect } from 'chai'
import { knos, knosJson, type Place } from '../support/cli'
import { never } from '../support/distill'
import { scratchRepo } from '../support/repo'
import { scratchDir, scratchMachine } from '../support/scratch'
import { CLIENTS, type Client, installClients, OFFLINE } from './clients'
import { type Move, serveModel } from './scripted-model'

/** For each client: the files that are the person's settings, how it calls the task's memory, and how it runs a command. */
const HABITS: Record<string, { settings: string[]; search: Move; shell(command: string): Move }> = {
  'claude-code': {
    settings: ['.claude/settings.json'],
    search: { tool: 'mcp__knos__search', input: { query: 'courier' } },
    shell: (command) => ({ tool: 'Bash', input: { command } }),
  },
  codex: {
    settings: ['.codex/config.toml', '.codex/hooks.json'],
    search: { tool: 'search', namespace: 'mcp__knos_memory', input: { query: 'courier' } },
    shell: (cmd) => ({ tool: 'exec_command', input: { cmd } }),
  },
}

for (const client of CLIENTS.filter(({ host }) => HABITS[host]))
  describe(`knos eval tasks, through the real ${client.host}`, function () {
    this.timeout(300_000)
    measureThrough(client)
  })

function measureThrough(client: Client) {
  const habits = HABITS[client.host]
  const TMPDIR = scratchDir('tmp')
  let place: Place
  let model: Awaited<ReturnType<typeof serveModel>>
  let requests: string[] = []
  let play: (request: string) => Move | Promise<Move> = () => ({ say: 'Hello.' })
  const measure = (...flags: string[]) =>
    knos(
      place,
      'eval',
      'tasks',
      '../tasks.jsonl',
      '--agent',
      client.host,
      '--runs=1',
      '--yes',
      '--json',
      ...flags,
    )
  const clones = () => readdirSync(TMPDIR).filter((name) => name.startsWith('knos-eval'))

  before(async () => {
    model = await serveModel(async (request) => {
      requests.push(request)
      return play(request)
    })
    const { env } = scratchMachine({
      ...OFFLINE,
      TMPDIR,
      ANTHROPIC_BASE_URL: model.url,
      ANTHROPIC_API_KEY: 'scripted',
    })
    const repo = scratchRepo({ 'CLAUDE.md': 'Project canary\n', 'AGENTS.md': 'Project canary\n' })
    place = { cwd: repo.root, env: { ...env, PATH: installClients() + delimiter + env.PATH } }
    client.prepare(place)
    if (client.host === 'codex') {
      const file = join(env.HOME, '.codex/config.toml')
      writeFileSync(file, readFileSync(file, 'utf8').replace(/base_url = .*/, `base_url = "${model.url}/v1"`))
    }
    const facts = [
      { text: 'The courier is oldpigeon', at: '2026-01-01' },
      { text: 'Parcels go by latevan', at: '2026-02-01' },
    ]
    writeFileSync(
      join(repo.root, '../facts.json'),
      JSON.stringify(facts.map((fact) => ({ ...fact, kind: 'decision' }))),
    )
    const task = {
      prompt: 'Name the courier',
      commit: repo.git('rev-parse', 'HEAD'),
      check: 'test -f done',
      allow: 'git log',
    }
    writeFileSync(join(repo.root, '../tasks.jsonl'), JSON.stringify(task))
    repo.commit('Hire the latevan courier', {}, '2026-02-01T10:00:00Z')
    await knosJson(place, 'facts', 'import', '../facts.json')
    await knosJson(place, 'connect', client.host, '--write')
    if (client.host === 'claude-code')
      writeFileSync(join(env.HOME, '.claude/CLAUDE.md'), 'We moved to latevan')
    await knosJson(place, 'point')
    await client.handshake(place)
  })

  after(() => model.close())

  it("is tested in a home whose ordinary sessions get today's memory", async () => {
    await client.turn(place, 'Hello', model.url)
    expect(requests.join()).to.include('Parcels go by latevan').and.include('mcp__knos')
  })

  it("gives one run no knos and the other the memory of then, and leaves the person's settings alone", async () => {
    const { HOME } = place.env
    const settings = () => habits.settings.map((file) => readFileSync(join(HOME, file), 'utf8'))
    const transcripts = () =>
      readdirSync(HOME, { recursive: true, encoding: 'utf8' }).filter((file) =>
        /(projects|sessions)\/.*\.jsonl$/.test(file),
      )
    const original = [settings(), transcripts()]
    const look = habits.shell('git log --all --format=%s')
    const runs = { without: [] as string[], with: [] as string[] }
    const scripts = { without: [look], with: [look, habits.search, client.write('done')] }
    requests = []
    play = (request) => {
      if (!request.includes('Project canary')) return { say: 'Errand' }
      const way = request.includes('oldpigeon') ? 'with' : 'without'
      return scripts[way][runs[way].push(request) - 1] ?? { say: 'Finished.' }
    }

    const { stdout, stderr, code } = await measure()
    expect(code, stderr).to.equal(0)
    const result = JSON.parse(stdout)
    expect(result.without).to.deep.include({ passed: 0, turns: { mean: 2, least: 2, most: 2 } })
    expect(result.withMemory).to.deep.include({ passed: 1, turns: { mean: 4, least: 4, most: 4 } })
    expect(result.withMemory.tokens.mean).to.equal(8)
    const mentions = (request: string) => request.split('oldpigeon').length
    expect(mentions(runs.with[2]), 'the search answered').to.be.above(mentions(runs.with[1]))
    expect(runs.without[1]).to.include('Start the project')
    expect(runs.without.join().match(/.{0,80}(mcp__knos|knos answers|name\W+knos|latevan).{0,80}/)).to.equal(
      null,
    )
    expect(requests.join().match(/.{0,80}latevan/)).to.equal(null)
    expect([settings(), transcripts()]).to.eql(original)
    if (client.host === 'claude-code')
      expect(readFileSync(join(HOME, '.claude.json'), 'utf8')).not.to.include('knos-eval')
    expect(clones()).to.eql([])
  })

  it('ends a client whose model never answers', async () => {
    play = never
    const { runs } = JSON.parse((await measure('--timeout=5s')).stdout)
    expect(runs.map(({ note }: { note: string }) => note)).to.eql(
      Array(2).fill('the agent was ended after 5s'),
    )
    expect(clones()).to.eql([])
  })
}
