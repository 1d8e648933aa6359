import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { BIN, knos, knosJson, startKnos } from '../support/cli'
import { HOOK_PAYLOADS, isDenial, snapshot } from '../support/hosts'
import { startLoopbackServer } from '../support/loopback-server'
import { startAgent } from '../support/mcp'
import { scratchProject } from '../support/project'
import { repoAt } from '../support/repo'
import { scratchDir, scratchMachine } from '../support/scratch'
import { writeCodexSession } from '../support/sessions'

/** A machine with Codex and Cursor, and no agent's program on its PATH. */
function start() {
  const project = scratchProject(undefined, scratchMachine({ KNOS_HOME: scratchDir('my memory') }))
  const home = repoAt(project.machine.home)
  home.write({ '.codex/config.toml': '# mine\nmodel = "x"', '.cursor/mcp.json': '{\n  // mine\n}\n' })
  const noAgents = { ...project.place, env: { ...project.place.env, PATH: '' } }
  return { ...project, home, noAgents }
}

const statuses = ({ hosts }: { hosts: { host: string; status: string }[] }) =>
  hosts.filter(({ status }) => status !== 'not_found').map(({ host, status }) => `${host} ${status}`)

describe('knos connect', () => {
  it('shows its changes, makes them once with a handshake, and is undone byte for byte', async () => {
    const { home, noAgents } = start()
    const before = snapshot(home.root)
    expect((await knos(noAgents, 'connect')).stdout).to.match(
      /Codex: would be connected.*config.toml.*--write/s,
    )
    expect(snapshot(home.root)).to.eql(before)

    const { stdout } = await knos(noAgents, 'connect', '--write')
    expect(stdout).to.match(/backup: .*handshake with \d+ tools.*trust knos's three hooks/s)
    const connected = snapshot(home.root)
    expect(statuses(await knosJson(noAgents, 'connect', '--write'))).to.eql([
      'codex unchanged',
      'cursor unchanged',
    ])
    expect(snapshot(home.root)).to.eql(connected)

    expect((await knos(noAgents, 'disconnect', '--dry-run')).stdout).to.include(
      'Cursor: would be disconnected',
    )
    await knos(noAgents, 'disconnect')
    expect(snapshot(home.root)).to.eql(before)
    expect((await knos(noAgents, 'disconnect')).stdout).to.equal('Nothing to disconnect.\n')
  })

  it('leaves alone a host whose config does not parse, and connects the others', async () => {
    const { home, noAgents } = start()
    home.write({ '.cursor/hooks.json': '{ "hooks": ' })
    const before = snapshot(join(home.root, '.cursor'))
    const { code, stdout } = await knos(noAgents, 'connect', '--write', 'cursor', 'Gemini')
    expect(code).to.equal(1)
    expect(stdout).to.match(/Cursor: failed\n.*hooks.json was left as it is.*Gemini CLI: connected/s)
    expect(snapshot(join(home.root, '.cursor'))).to.eql(before)
    expect((await knos(noAgents, 'connect', 'emacs')).stderr).to.match(/not a host.*claude-code, codex/s)
  })

  it("gives Devin Desktop's own agent the server, and keeps Copilot CLI's other tools from the hook", async () => {
    const { home, noAgents } = start()
    home.write({ '.config/devin/config.json': '{}' })
    expect(statuses(await knosJson(noAgents, 'connect'))).to.include('windsurf would_connect')
    await knosJson(noAgents, 'connect', '--write', 'devin', 'vscode')
    const read = (file: string) => JSON.parse(readFileSync(join(home.root, file), 'utf8'))
    expect(read('.config/devin/mcp_config.json').mcpServers.knos.args).to.include('mcp')
    const matcher = new RegExp(`^(?:${read('.copilot/hooks/knos.json').hooks.PreToolUse[0].matcher})$`)
    const tools = ['Bash', 'Edit', 'Read', 'create_file', 'run_in_terminal']
    expect(tools.filter((tool) => matcher.test(tool))).to.eql(['Edit', 'create_file'])
  })

  it('installs a hook that runs as written, and lets histories be read without a point', async () => {
    const { home, repo, place } = start()
    writeCodexSession(home.root, { directory: repo.root, beats: [{ person: 'Drop marmalade' }] })
    await knos(place, 'connect', '--write', 'codex')
    expect((await knosJson(place, 'ask', 'marmalade')).answers[0].source.host).to.equal('codex')

    await knos(place, 'claim', 'docs', '--path', 'README.md')
    const [{ command }] = JSON.parse(readFileSync(join(home.root, '.codex/hooks.json'), 'utf8')).hooks
      .PreToolUse[0].hooks
    const payload = HOOK_PAYLOADS.codex('edit', {
      conversation: 'c',
      directory: repo.root,
      path: 'README.md',
    })
    const input = `\ufeff\ufeff${JSON.stringify(payload)}`
    expect(
      isDenial(spawnSync(command, { shell: true, input, encoding: 'utf8', env: { HOME: home.root } })),
    ).to.equal(true)
  })
})

describe('entries that the first release wrote', () => {
  const OLD = ['/old/v20.19.0/bin/node', '/old/knos/dist/knos.js']
  function released() {
    const project = start()
    const group = { hooks: [{ type: 'command', command: `${OLD.join(' ')} hook codex`, timeout: 5 }] }
    const mine = { hooks: [{ type: 'command', command: 'lint' }] }
    project.home.write({
      '.codex/config.toml': `model = "x"\n\n[mcp_servers.knos]\ncommand = "${OLD[0]}"\nargs = ["${OLD[1]}", "mcp"]\n`,
      '.codex/hooks.json': JSON.stringify({ hooks: { SessionStart: [group], PreToolUse: [group, mine] } }),
    })
    const folder = join(project.home.root, '.codex')
    const left = {
      'config.toml': 'model = "x"\n',
      'hooks.json': JSON.stringify({ hooks: { PreToolUse: [mine] } }),
    }
    return { ...project, folder, left }
  }

  it('fail the doctor, are replaced where they stand, and do not come back at a disconnect', async () => {
    const { place, folder, left } = released()
    expect((await knos(place, 'doctor')).stdout).to.match(
      /failed +codex.*older one.*\n.*connect --write codex/,
    )
    await knosJson(place, 'connect', '--write', 'codex')
    const connected = snapshot(folder)
    expect(JSON.stringify(connected)).not.to.include('/old/')
    expect(JSON.stringify(JSON.parse(connected['hooks.json']).hooks.PreToolUse)).to.match(
      /knos.sh.*"lint"}]}]$/,
    )
    await knosJson(place, 'disconnect')
    expect(snapshot(folder)).to.eql(left)
  })

  it('are removed by a disconnect', async () => {
    const { place, folder, left } = released()
    await knosJson(place, 'disconnect')
    expect(snapshot(folder)).to.eql(left)
  })
})

describe('knos hook', () => {
  it("tells a real server's own conversation from another, and releases its claim at the end", async () => {
    const { repo, place } = start()
    const agent = await startAgent(place, 'codex-mcp-client')
    await agent.call(
      'claim',
      { topic: 'docs', paths: ['README.md'] },
      { sessionId: 'mine', threadId: 'subagent' },
    )
    await agent.close()
    const hook = (event: 'edit' | 'end', conversation: string) => {
      const payload = HOOK_PAYLOADS.codex(event, { conversation, directory: repo.root, path: 'README.md' })
      return startKnos(place, ['hook'], JSON.stringify(payload)).ended
    }
    expect([isDenial(await hook('edit', 'other')), isDenial(await hook('edit', 'mine'))]).to.eql([
      true,
      false,
    ])
    await hook('end', 'mine')
    expect((await knos(place, 'status')).stdout).to.match(/README.md +codex \(mine\).*Nobody holds any work/s)
  })

  it('exits 0 and says nothing on bad input, on bad arguments, and when its input never ends', async () => {
    const { place } = start()
    const waiting = spawn(process.execPath, [BIN, 'hook', 'codex'], place)
    const exited = once(waiting, 'exit')
    expect(await startKnos(place, ['hook', '--what', 'ever'], '{"half').ended).to.eql({
      code: 0,
      stdout: '',
      stderr: '',
    })
    expect(await exited).to.eql([0, null])
  })
})

describe('knos doctor', () => {
  const findings = async (place: { cwd: string; env: Record<string, string> }, ...flags: string[]) => {
    const { code, stdout } = await knos(place, 'doctor', '--json', ...flags)
    const { checks } = JSON.parse(stdout)
    for (const { status, fix } of checks) expect(Boolean(fix)).to.equal(status !== 'ok')
    return {
      code,
      ...Object.fromEntries(checks.map(({ name, status }: Record<string, string>) => [name, status])),
    }
  }

  it('warns when a host has turned all its hooks off, and so does connect', async () => {
    const { home, place } = start()
    const hosts = ['claude-code', 'gemini-cli']
    home.write({
      '.claude/settings.json': '{"disableAllHooks": true}',
      '.gemini/settings.json': '// mine\n{"hooksConfig": {"enabled": false}}',
    })
    expect((await knos(place, 'connect', '--write', ...hosts)).stdout).to.match(
      /Remove disableAllHooks.*Remove hooksConfig.enabled/s,
    )
    expect(await findings(place)).to.include({ 'claude-code': 'warning', 'gemini-cli': 'warning' })

    home.write({ '.claude/settings.json': '{"disableAllHooks": false}', '.gemini/settings.json': '{}' })
    await knos(place, 'connect', '--write', ...hosts)
    expect(await findings(place)).to.include({ 'claude-code': 'ok', 'gemini-cli': 'ok' })
  })

  it('starts the server and runs the hooks as they are configured, and says why one does not work', async () => {
    const { home, place } = start()
    const hosts = ['claude-code', 'claude-desktop', 'cursor', 'gemini-cli', 'opencode', 'vscode', 'windsurf']
    await knosJson(place, 'connect', '--write', ...hosts)
    expect(await findings(place)).to.include(Object.fromEntries(hosts.map((host) => [host, 'ok'])))

    const change = (file: string, from: string | RegExp, to: string) =>
      home.write({ [file]: readFileSync(join(home.root, file), 'utf8').replace(from, to) })
    change('.claude.json', '"env": {', '"env": {"NODE_OPTIONS": "--require /gone.js",')
    change('.config/devin/mcp_config.json', '"command"', '"disabled": true, "command"')
    change('.gemini/knos.sh', /^node=.*/m, 'node=/gone/node')
    change('.config/opencode/knos.sh', '&& exit 0', '>/dev/null')
    rmSync(join(home.root, '.copilot/knos.sh'))
    const { stdout } = await knos({ ...place, env: { ...place.env, SHELL: '/bin/false' } }, 'doctor')
    for (const row of [
      /failed +claude-code .*did not answer.*gone.js/,
      /failed +cursor .*hooks.json does not reach knos/,
      /warning +gemini-cli .*another copy of Node or knos.*\n.*connect --write gemini-cli/,
      /failed +opencode .*knos.js does not reach knos/,
      /failed +vscode .*did not answer.*\n.*connect --write vscode/,
      /warning +windsurf .*switched off/,
    ])
      expect(stdout).to.match(row)
  })

  it('fails a host whose entry is in a block that its parser discards', async () => {
    const { home, place } = start()
    await knosJson(place, 'connect', '--write', 'claude-code')
    const config = readFileSync(join(home.root, '.claude.json'), 'utf8')
    home.write({ '.claude.json': config.replace(/}\s*$/, ', "mcpServers": {}}') })
    expect(await findings(place)).to.include({ 'claude-code': 'failed' })
    await knosJson(place, 'connect', '--write', 'claude-code')
    expect(await findings(place)).to.include({ 'claude-code': 'ok' })
  })

  it('warns of what is left to do, and fails with a fix for what is broken', async () => {
    const { home, repo, place } = start()
    expect(await findings(place)).to.include({ code: 0, repo: 'warning', server: 'ok', codex: 'warning' })

    writeCodexSession(home.root, { directory: repo.root, beats: [{ person: 'Hello' }] })
    const { folder } = await knosJson(place, 'point')
    await knos(place, 'connect', '--write', 'codex', 'cursor')
    expect(await findings(place)).to.include({
      code: 0,
      'memory.db': 'ok',
      'codex history': 'ok',
      cursor: 'ok',
    })

    home.write({
      '.cursor/hooks.json': null,
      '.codex/config.toml': '[',
      '.local/share/opencode/opencode.db': 'x'.repeat(200),
    })
    expect(await findings(place)).to.include({
      code: 1,
      cursor: 'failed',
      codex: 'failed',
      'opencode history': 'failed',
    })

    writeFileSync(join(folder, 'access.db'), 'x'.repeat(200))
    const outside = join(scratchDir(), 'plain')
    mkdirSync(outside)
    expect((await knos(place, 'doctor')).stdout).to.match(/failed +access.db.*\n.*knos doctor --restore/)
    expect((await knos({ ...place, cwd: outside }, 'doctor')).stdout).to.include('not in a git repository')
  })

  it('asks the chain only on request', async () => {
    const { place } = start()
    const rpc = await startLoopbackServer(() => 'hang up')
    const offline = {
      ...place,
      env: { ...place.env, KNOS_NETWORK: 'base-sepolia', KNOS_RPC_URL: rpc.url },
    }
    const [unasked, asked] = await Promise.all([findings(offline), findings(offline, '--chain')]).finally(
      rpc.stop,
    )
    expect(unasked).to.include({ code: 0 }).and.not.have.property('network')
    expect(asked).to.include({ code: 1, network: 'failed' })

    await knos(place, 'wallet')
    expect(await findings(place, '--chain')).to.include({ code: 0, network: 'ok', wallet: 'ok' })
  })
})
