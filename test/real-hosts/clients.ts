import { execFileSync, spawn } from 'node:child_process'
import { appendFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { createInterface } from 'node:readline'
import type { Place } from '../support/cli'
import { scratchDir } from '../support/scratch'
import { type Move, type Script, startModel } from './scripted-model'

const PACKAGES = ['@anthropic-ai/claude-code', '@openai/codex', '@google/gemini-cli', 'opencode-ai']
const CLIENT_TIMEOUT_MS = 240_000
const SERVER_WAITS = 15
/** Nothing listens here, so a client that is asked for no turn still has no real endpoint to try. */
const NO_MODEL = 'http://127.0.0.1:9'

/** Telemetry, update checks and downloads off, for all four clients. */
export const OFFLINE = {
  DO_NOT_TRACK: '1',
  DISABLE_AUTOUPDATER: '1',
  DISABLE_TELEMETRY: '1',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  GEMINI_CLI_TRUST_WORKSPACE: 'true',
  OPENCODE_DISABLE_AUTOUPDATE: '1',
  OPENCODE_DISABLE_MODELS_FETCH: '1',
  OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
  OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
  npm_config_offline: 'true',
}

/** Installs the clients from npm, and returns the folder of their programs. KNOS_TEST_CLIENTS keeps them. */
export function installClients(packages = PACKAGES, subfolder = '') {
  const folder = join(process.env.KNOS_TEST_CLIENTS ?? scratchDir('clients'), subfolder)
  const programs = join(folder, 'node_modules/.bin')
  if (!existsSync(programs))
    execFileSync('npm', ['install', '--prefix', folder, '--no-audit', '--no-fund', ...packages], {
      stdio: 'pipe',
    })
  return programs
}

/** Runs a client to its end, and returns all that it printed. */
function run({ cwd, env }: Place, program: string, args: string[], more: Record<string, string> = {}) {
  const child = spawn(program, args, { cwd, env: { ...env, PWD: cwd, ...more }, timeout: CLIENT_TIMEOUT_MS })
  let output = ''
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (text) => {
      output += text
    })
  child.stdin.end()
  return new Promise<string>((resolve, reject) =>
    child.on('error', reject).on('close', () => resolve(output)),
  )
}

function save(file: string, content: string | object) {
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content, null, 2))
}

export type Client = {
  host: string
  /** Writes the settings that a person would have before connecting. */
  prepare(place: Place): void
  /** Does what `connect` leaves to the person, and returns the client's own report on the knos server. */
  handshake(place: Place): Promise<string>
  /** What that report says when the handshake worked. */
  connected: RegExp
  /** For a client that asks the model before its servers are up: a move that passes the time until then. */
  waitForServer?(request: string): Move | undefined
  turn(place: Place, prompt: string, modelUrl: string): Promise<string>
  knos(tool: string, input: object): Move
  write(path: string): Move
}

const claudeEnv = (url: string) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'scripted' })
const claudeCode: Client = {
  host: 'claude-code',
  prepare: ({ cwd, env }) =>
    save(join(env.HOME, '.claude.json'), {
      hasCompletedOnboarding: true,
      projects: { [cwd]: { hasTrustDialogAccepted: true } },
    }),
  handshake: (place) => run(place, 'claude', ['mcp', 'list'], claudeEnv(NO_MODEL)),
  connected: /knos.*Connected/,
  turn: (place, prompt, url) =>
    run(
      place,
      'claude',
      ['-p', prompt, '--permission-mode', 'acceptEdits', '--allowedTools', 'mcp__knos'],
      claudeEnv(url),
    ),
  knos: (tool, input) => ({ tool: `mcp__knos__${tool}`, input }),
  write: (file_path) => ({ tool: 'Write', input: { file_path, content: 'claude-code' } }),
}

const codex: Client = {
  host: 'codex',
  prepare: ({ env }) =>
    save(
      join(env.HOME, '.codex/config.toml'),
      `model_provider = "scripted" # on loopback
check_for_update_on_startup = false
analytics.enabled = false
features = { plugins = false, apps = false }

[model_providers.scripted]
name = "scripted"
base_url = "${NO_MODEL}"
wire_api = "responses"
`,
    ),
  async handshake(place) {
    const child = spawn('codex', ['app-server'], {
      ...place,
      stdio: ['pipe', 'pipe', 'ignore'],
      timeout: CLIENT_TIMEOUT_MS,
    })
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]()
    const ask = async (method: string, params: object) => {
      child.stdin.write(`${JSON.stringify({ id: method, method, params })}\n`)
      for (;;) {
        const reply = JSON.parse((await lines.next()).value)
        if (reply.id === method) return reply.result
      }
    }
    await ask('initialize', { clientInfo: { name: 'test', version: '1' } })
    child.stdin.write('{"method":"initialized"}\n')
    const servers = await ask('mcpServerStatus/list', {})
    const { data } = await ask('hooks/list', { cwds: [place.cwd] })
    await new Promise((resolve) => child.on('close', resolve).stdin.end())
    for (const { key, currentHash } of data[0].hooks)
      appendFileSync(
        join(place.env.HOME, '.codex/config.toml'),
        `\n[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`,
      )
    return JSON.stringify(servers)
  },
  connected: /"name":"knos".*"name":"search"/,
  turn: (place, prompt, url) =>
    run(place, 'codex', [
      ...['exec', '--sandbox', 'workspace-write'],
      ...['-c', `model_providers.scripted.base_url="${url}/v1"`],
      ...['-c', 'mcp_servers.knos.default_tools_approval_mode="approve"'],
      prompt,
    ]),
  knos: (tool, input) => ({ tool, input, namespace: 'mcp__knos' }),
  write: (path) => ({
    tool: 'apply_patch',
    input: `*** Begin Patch\n*** Add File: ${path}\n+codex\n*** End Patch\n`,
  }),
}

const geminiEnv = (url: string) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'scripted' })
const geminiCli: Client = {
  host: 'gemini-cli',
  prepare: ({ env }) =>
    save(join(env.HOME, '.gemini/settings.json'), {
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      security: { auth: { selectedType: 'gemini-api-key' } },
    }),
  handshake: (place) => run(place, 'gemini', ['mcp', 'list'], geminiEnv(NO_MODEL)),
  connected: /knos.*Connected/,
  turn: (place, prompt, url) =>
    run(
      place,
      'gemini',
      ['--model', 'gemini-2.5-flash', '--approval-mode', 'yolo', '-p', prompt],
      geminiEnv(url),
    ),
  knos: (tool, input) => ({ tool: `mcp_knos_${tool}`, input }),
  write: (file_path) => ({ tool: 'write_file', input: { file_path, content: 'gemini-cli' } }),
}

const openCode: Client = {
  host: 'opencode',
  prepare: ({ env }) =>
    save(join(env.HOME, '.config/opencode/opencode.jsonc'), {
      $schema: 'https://opencode.ai/config.json',
      share: 'disabled',
      enabled_providers: ['scripted'],
      model: 'scripted/model',
      provider: {
        scripted: {
          npm: '@ai-sdk/anthropic',
          options: { baseURL: '{env:MODEL_URL}/v1', apiKey: 'scripted' },
          models: { model: {} },
        },
      },
    }),
  handshake: (place) => run(place, 'opencode', ['mcp', 'list'], { MODEL_URL: NO_MODEL }),
  connected: /knos.*connected/,
  turn: (place, prompt, url) => run(place, 'opencode', ['run', prompt], { MODEL_URL: url }),
  knos: (tool, input) => ({ tool: `knos_${tool}`, input }),
  write: (filePath) => ({ tool: 'write', input: { filePath, content: 'opencode' } }),
}

const LISTS_KNOS = /server name=\W+knos\W/

/** Its program has the same name as OpenCode 1's, so it is installed and run apart. */
export const OPENCODE_2: Client = {
  ...openCode,
  // Its `mcp list` needs the background service, so the report is what it tells the model.
  async handshake(place) {
    let report = ''
    await play(OPENCODE_2, place, 'Hello', async function* (opening) {
      report = LISTS_KNOS.test(opening) ? 'knos connected' : ''
      yield { say: 'Hello.' }
    })
    return report
  },
  waitForServer: (request) =>
    LISTS_KNOS.test(request) ? undefined : { tool: 'shell', input: { command: 'sleep 1' } },
  // Without --standalone it would leave that service running.
  turn: (place, prompt, url) => run(place, 'opencode', ['run', '--standalone', prompt], { MODEL_URL: url }),
  knos: (tool, input) => ({
    tool: 'execute',
    input: { code: `return await tools.knos.${tool}(${JSON.stringify(input)})` },
  }),
  write: (path) => ({ tool: 'write', input: { path, content: 'opencode' } }),
}

export const CLIENTS = [claudeCode, codex, geminiCli, openCode]

/** Runs one turn of a real client against a script. */
export async function play(client: Client, place: Place, prompt: string, script: Script) {
  const model = await startModel(async function* (first) {
    let opening = first
    for (let waits = 0; waits < SERVER_WAITS; waits++) {
      const move = client.waitForServer?.(opening)
      if (!move) break
      opening = yield move
    }
    yield* script(opening)
  })
  model.stop(await client.turn(place, prompt, model.url).catch(String))
}
