import { spawnSync } from 'node:child_process'
import { rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from 'chai'
import { claim } from '../../src/actions/claim'
import { status } from '../../src/actions/status'
import { configuredHooks, configuredServers } from '../../src/hosts/config/configured'
import type { Launcher } from '../../src/hosts/config/setup'
import { launchFrom } from '../../src/hosts/launch/launch'
import { launcherOn } from '../../src/hosts/launch/launcher'
import { handshake } from '../../src/hosts/probe/handshake'
import { shellOn, tryHook } from '../../src/hosts/probe/try-hook'
import type { Machine } from '../../src/machine'
import { connectStdio } from '../../src/mcp-client/connect'
import { BIN } from '../support/cli'
import { connectHost, HOOK_PAYLOADS, isDenial } from '../support/hosts'
import { QUIET_POWERSHELL, requirePowerShell } from '../support/powershell'
import { link, writeProgram } from '../support/programs'
import { scratchProject } from '../support/project'
import { scratchDir, scratchMachine } from '../support/scratch'

const AWKWARD = "José’s & it's $my (tools)"

/** A repo with a held file, and a Node and a knos that can be taken away, in a folder whose name needs quoting. */
async function start(id: string, platform: NodeJS.Platform, programs: string = scratchDir()) {
  const folder = scratchDir(AWKWARD)
  const project = scratchProject(undefined, scratchMachine({ KNOS_HOME: join(folder, 'memory') }))
  await claim(project.owner, { topic: 'docs', paths: ['README.md'] })
  const launcher: Launcher = {
    node: link(process.execPath, join(folder, 'node.exe')),
    script: link(BIN, join(folder, 'knos.js')),
    env: { KNOS_HOME: project.machine.env.KNOS_HOME },
    platform,
  }
  if (platform !== 'win32') link('/bin/bash', join(programs, 'bash'))
  const env = { HOME: folder, PATH: programs, ...QUIET_POWERSHELL }
  const machine: Machine = { ...project.machine, home: folder, env, platform }
  const setup = connectHost(machine, id, launcher)
  const [hook] = configuredHooks(setup)
  const edit = (path: string, wrap = (command: string) => command, shell?: string[]) => {
    const [program, ...args] =
      'runs' in hook ? hook.runs : [...(shell ?? shellOn(machine, hook.shell)), wrap(hook.command)]
    const facts = { conversation: 'c', directory: project.repo.root, path: join(project.repo.root, path) }
    const input = JSON.stringify(HOOK_PAYLOADS[id]('edit', facts))
    const { status: exitCode, stdout } = spawnSync(program, args, { env, input, encoding: 'utf8' })
    return { exitCode, stdout: stdout.trim() }
  }
  return { machine, launcher, setup, hook, edit }
}

describe('a configured hook', () => {
  for (const id of Object.keys(HOOK_PAYLOADS))
    it(`of ${id} denies a held file, and lets it be once knos crashes, or it, Node or the launcher has gone`, async () => {
      const { machine, launcher, setup, hook, edit } = await start(id, 'linux')
      expect([isDenial(edit('README.md')), isDenial(edit('free.txt'))]).to.eql([true, false])
      expect(await tryHook(machine, hook)).to.equal(undefined)

      const open = { exitCode: 0, stdout: '{}' }
      rmSync(launcher.script)
      expect(edit('README.md')).to.eql(open)
      for (const crash of ['throw new Error("no addon")', 'process.kill(process.pid, "SIGKILL")']) {
        writeFileSync(launcher.script, crash)
        expect(edit('README.md')).to.eql(open)
      }
      rmSync(launcher.node)
      expect(edit('README.md')).to.eql(open)
      expect(await tryHook(machine, hook)).to.include('knos or its Node has gone')
      // OpenCode's plugin takes any failure for no opinion.
      if ('runs' in hook) return
      rmSync(setup.additions.find(({ kind }) => kind === 'launcher')?.file ?? '')
      expect(edit('README.md')).to.eql(open)
    })

  it('is matched to the server that the same process started', async () => {
    const { machine, repo, owner } = scratchProject()
    const setup = connectHost(machine, 'gemini-cli', launcherOn(machine))
    const [server] = configuredServers(setup)
    const agent = await connectStdio({ ...server, cwd: repo.root, env: machine.env }, 'gemini-cli-mcp-client')
    await agent.call('claim', { topic: 'docs', paths: ['README.md'] }).finally(agent.close)
    expect((await status(owner)).claims).to.have.length(1)
    const { hookCommand } = launchFrom(join(machine.home, '.gemini'), launcherOn(machine), 'gemini-cli')
    const input = JSON.stringify(
      HOOK_PAYLOADS['gemini-cli']('end', { conversation: 'c', directory: repo.root }),
    )
    spawnSync('bash', ['-c', hookCommand], { env: machine.env, input })
    expect((await status(owner)).claims).to.eql([])
  })
})

describe('after a Node upgrade', () => {
  const GLOBAL = 'lib/node_modules/knos/dist/knos.js'
  /** Where Node and knos are, for a version. */
  const LAYOUTS: Record<string, (version: string) => [node: string, script: string]> = {
    nvm: (v) => [`versions/node/v${v}/bin/node`, `versions/node/v${v}/${GLOBAL}`],
    fnm: (v) => [`node-versions/v${v}/installation/bin/node`, `node-versions/v${v}/installation/${GLOBAL}`],
    'asdf or mise': (v) => [`installs/node/${v}/bin/node`, `installs/node/${v}/${GLOBAL}`],
    Volta: (v) => [`tools/image/node/${v}/bin/node`, `tools/image/packages/knos/${GLOBAL}`],
    Homebrew: (v) => [`Cellar/node@${v.slice(0, 2)}/${v}_1/bin/node`, GLOBAL],
    pnpm: (v) => [`nodejs/${v}/bin/node`, `global/5/.pnpm/knos@${v}/node_modules/knos/dist/knos.js`],
    'any manager that has it on the PATH': (v) => [`build-${v}/bin/node`, `build-${v}/${GLOBAL}`],
  }

  for (const [manager, layout] of Object.entries(LAYOUTS))
    it(`under ${manager}, the hook and the server still start, and no config needs to change`, async () => {
      const root = scratchDir(AWKWARD)
      const machine = scratchMachine({ PATH: join(root, 'build-24.1.0/bin') })
      const install = (version: string) => {
        rmSync(root, { recursive: true })
        const [node, script] = layout(version)
        return launcherOn(machine, link(process.execPath, join(root, node)), link(BIN, join(root, script)))
      }
      const setup = connectHost(machine, 'codex', install('22.3.0'))
      const [servers, hooks] = [configuredServers(setup), configuredHooks(setup)]
      const upgraded = install('24.1.0')
      // Too old for knos, though its name sorts last.
      writeProgram(join(root, layout('8.17.0')[0]), 'echo v8.17.0')

      expect(await tryHook(machine, hooks[0])).to.equal(undefined)
      expect(await handshake(machine, servers[0])).to.include({ ok: true })
      const again = connectHost(machine, 'codex', upgraded)
      expect([configuredServers(again), configuredHooks(again)]).to.eql([servers, hooks])
    })

  it("never takes the working directory's own node, though the PATH leads there", async () => {
    const machine = scratchMachine({ PATH: ':.' })
    const [hook] = configuredHooks(connectHost(machine, 'codex', launcherOn(machine, '/gone/node')))
    link(process.execPath, join(machine.home, 'node'))
    expect(await tryHook(machine, hook)).to.include('has gone')
    expect(await tryHook({ ...machine, env: { PATH: machine.home } }, hook)).to.equal(undefined)
  })

  it("on Windows, the entries go through the version manager's own link", () => {
    const root = scratchDir()
    const [node, script] = ['node.exe', 'node_modules/knos/dist/knos.js']
    const version = join(root, 'v22.3.0')
    for (const file of [node, script]) writeProgram(join(version, file), '')
    const [terminal, nvm, fnm] = ['fnm_multishells/1_2', 'nodejs', 'aliases/default'].map((path) =>
      link(version, join(root, path)),
    )
    const other = dirname(writeProgram(join(root, 'other', node), ''))
    const chosen = (env: Record<string, string>) =>
      launcherOn({ ...scratchMachine(), platform: 'win32', env }, join(terminal, node), join(version, script))
    const inside = (folder: string) => ({ node: join(folder, node), script: join(folder, script) })
    expect(chosen({ Path: `${other}:${nvm}` })).to.include(inside(nvm))
    expect(chosen({ Path: terminal, FNM_DIR: root })).to.include(inside(fnm))
    expect(chosen({ Path: terminal })).to.include(inside(version))
  })
})

describe('a hook for Windows, in a real PowerShell', function () {
  this.timeout(120_000)
  let programs: string
  let powerShell: string[]

  before(function () {
    programs = scratchDir()
    const pwsh = `PATH=/usr/bin:/bin exec '${requirePowerShell(this)}' "$@"`
    powerShell = [writeProgram(join(programs, 'pwsh.exe'), pwsh), '-NoProfile', '-Command']
  })

  /** What a host writes around the command. */
  const WRAPPERS: Record<string, (command: string) => string> = {
    cursor: (command) => `[Console]::In.ReadToEnd() | & { $input | ${command} }`,
    'gemini-cli': (command) => `${command}; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }`,
  }

  for (const id of Object.keys(HOOK_PAYLOADS).filter((each) => each !== 'opencode'))
    it(`of ${id} denies a held file, and lets it be once knos or Node has gone`, async () => {
      const { launcher, edit } = await start(id, 'win32', programs)
      expect(isDenial(edit('README.md', WRAPPERS[id]))).to.equal(true)
      for (const file of [launcher.script, launcher.node]) {
        rmSync(file)
        expect(edit('README.md', WRAPPERS[id])).to.eql({ exitCode: 0, stdout: id === 'cursor' ? '{}' : '' })
      }
    })

  it('of claude-code means the same in bash, which it prefers', async () => {
    const { launcher, edit } = await start('claude-code', 'win32', programs)
    expect(isDenial(edit('README.md', undefined, ['/bin/bash', '-c']))).to.equal(true)
    rmSync(launcher.node)
    expect(edit('README.md', undefined, ['/bin/bash', '-c'])).to.eql({ exitCode: 0, stdout: '' })
  })

  it('is tried there by the doctor, who sees that an opening quote does not parse', async () => {
    const { machine, hook } = await start('gemini-cli', 'win32', programs)
    expect(await tryHook(machine, hook)).to.equal(undefined)
    const quoted = { ...hook, command: `"${process.execPath}" ${BIN} hook gemini-cli` }
    expect(await tryHook(machine, quoted)).to.include('ParserError')
  })

  it('names a Node under Program Files as a command, with its arguments whole', () => {
    const launcher: Launcher = {
      node: 'C:\\Program Files (x86)\\nodejs\\node.exe',
      script: "C:\\Users\\O'Brien\\knos.js",
      env: {},
      platform: 'win32',
    }
    const parse =
      '[scriptblock]::Create($env:HOOK).Ast.EndBlock.Statements[0].PipelineElements[0].CommandElements.Value'
    const { stdout } = spawnSync(powerShell[0], [...powerShell.slice(1), parse], {
      env: { HOME: scratchDir(), HOOK: launchFrom('', launcher, 'codex').hookCommand, ...QUIET_POWERSHELL },
      encoding: 'utf8',
    })
    expect(stdout).to.equal("C:/Program Files (x86)/nodejs/node.exe\nC:/Users/O'Brien/knos.js\nhook\ncodex\n")
  })
})
