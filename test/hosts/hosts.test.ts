import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from 'chai'
import { trustsEditHook } from '../../src/hosts/codex/trust'
import {
  alters,
  applyAdding,
  applyRemoving,
  byFile,
  planAdding,
  planRemoving,
} from '../../src/hosts/config/changes'
import { isConnected } from '../../src/hosts/config/connected'
import { hookGroup } from '../../src/hosts/config/setup'
import { HOSTS, hostNamed, hostOfClient } from '../../src/hosts/hosts'
import { HOOK_PAYLOADS, isDenial, snapshot } from '../support/hosts'
import { scratchDir, scratchMachine } from '../support/scratch'

const launcher = {
  node: '/opt/my node/node',
  script: '/opt/knos/dist/knos.js',
  env: {},
  platform: 'linux',
} as const
const EXISTING = {
  json: '{\n    "theme": "café",\n    "mcpServers": { }\n}',
  'json+comments': '{\n  // mine\n  "theme": "café" /* ok */\n}\n',
  jsonc: '// mine\n{\n\t"theme": "café", // why\n}\n',
  toml: '# mine\nmodel = "café"\n\n[mcp_servers.other]\ncommand = \'C:\\x\'',
}
const SAVED_AS: Record<string, (text: string) => Buffer> = {
  'UTF-8': (text) => Buffer.from(text),
  'a BOM and CRLF': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`),
  'UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  'Latin-1': (text) => Buffer.from(text, 'latin1'),
}

describe('every host', () => {
  for (const host of HOSTS)
    describe(host.name, () => {
      const start = (save?: (text: string) => Buffer) => {
        const machine = scratchMachine({ KNOS_HOME: scratchDir() })
        const { additions } = host.setup(machine, launcher)
        const configs = additions.filter((addition) => 'syntax' in addition)
        for (const { file, syntax } of save ? configs : []) {
          mkdirSync(dirname(file), { recursive: true })
          writeFileSync(file, save?.(EXISTING[syntax]) ?? '')
        }
        const plan = () => byFile(additions).map(([file, each]) => planAdding(file, each))
        return {
          machine,
          config: configs[0].file,
          plan,
          connect: () => plan().map((change) => applyAdding(machine, change)),
          disconnect() {
            for (const [file, each] of byFile(additions).reverse())
              applyRemoving(machine, planRemoving(machine, file, each))
          },
        }
      }

      it('is found by its id and its name', () => {
        expect([hostNamed(host.id), hostNamed(host.name)]).to.eql([host, host])
      })

      it('connects once, and leaves no file or folder behind', () => {
        const { machine, config, plan, connect, disconnect } = start()
        connect()
        expect(readFileSync(config, 'utf8')).to.include('knos.sh')
        expect(Object.values(snapshot(machine.home)).join()).to.include(launcher.script)
        expect(plan().some(alters)).to.equal(false)
        disconnect()
        expect(snapshot(machine.home)).to.eql({})
      })

      for (const [form, save] of Object.entries(SAVED_AS))
        it(`backs up a config in ${form}, and undoes its edit exactly even after the host has written`, () => {
          const { machine, config, connect, disconnect } = start(save)
          const before = snapshot(machine.home)
          const original = readFileSync(config)
          expect(readFileSync(connect()[0] ?? '')).to.eql(original)
          disconnect()
          expect(snapshot(machine.home)).to.eql(before)

          connect()
          const at = readFileSync(config).indexOf('f')
          const edited = (bytes: Buffer) => Buffer.from(bytes).fill('X', at, at + 1)
          writeFileSync(config, edited(readFileSync(config)))
          disconnect()
          expect(readFileSync(config)).to.eql(edited(original))
        })

      it("keeps a config's mode, and the link that leads to it", () => {
        const { config, connect } = start(SAVED_AS['UTF-8'])
        const target = join(scratchDir(), 'dotfile')
        writeFileSync(target, readFileSync(config))
        chmodSync(target, 0o640)
        rmSync(config)
        symlinkSync(target, config)
        connect()
        expect([lstatSync(config).isSymbolicLink(), statSync(target).mode & 0o777]).to.eql([true, 0o640])
        expect(readFileSync(target, 'utf8')).to.include('knos')
      })

      it('disconnects after its record of the changes is lost', () => {
        const { machine, config, connect, disconnect } = start()
        connect()
        rmSync(machine.env.KNOS_HOME, { recursive: true })
        disconnect()
        expect(existsSync(config)).to.equal(false)
        expect(Object.values(snapshot(machine.home)).filter((content) => content !== 'folder')).to.eql([])
      })

      it('counts as connected again after that record is lost, though no config changes', () => {
        const { machine, connect, disconnect } = start()
        connect()
        rmSync(machine.env.KNOS_HOME, { recursive: true })
        connect()
        expect(isConnected(machine)).to.equal(true)
        disconnect()
        expect(isConnected(machine)).to.equal(false)
        expect(Object.values(snapshot(machine.home)).filter((content) => content !== 'folder')).to.eql([])
      })

      const { hooks } = host
      if (!hooks) return
      const payload = (event: 'start' | 'edit' | 'read') =>
        HOOK_PAYLOADS[host.id](event, { conversation: 'c1', directory: '/a/shop', path: '/a/shop/q.ts' })

      it('tells an edit from a read, and knows whose it is', () => {
        expect(hooks.parse(payload('edit'))).to.deep.include({
          event: 'edit',
          conversation: 'c1',
          paths: ['/a/shop/q.ts'],
        })
        expect(hooks.parse(payload('read')).event).to.equal('other')
        expect(hooks.parse({ tool_input: 7, cwd: null }).event).to.equal('other')
      })

      it('has payloads that no other host takes for its own', () => {
        const others = HOSTS.filter((other) => other !== host && other.hooks?.recognises(payload('edit')))
        expect(others).to.eql([])
      })

      it('denies with the reason, and otherwise has no opinion', () => {
        expect(isDenial(hooks.deny('held by codex'))).to.equal(true)
        expect(JSON.stringify(hooks.deny('held by codex'))).to.include('held by codex')
        expect(hooks.pass.stdout ?? '{}').to.match(/^\{\}\s*$/)
      })
    })

  it('that is Codex trusts a hook only while its command stays the same', () => {
    const folder = scratchDir()
    const command = `/bin/sh -c '[ -r "$0" ] && . "$0"; echo {}' /home/a/.codex/knos.sh hook codex`
    // As Codex 0.177.3 reports it for this hook.
    const trusted_hash = 'sha256:62ce3fdcd864b625e0e8303ccca16c58356a4d5816f42ac801a9e26f2c2b8378'
    writeFileSync(
      join(folder, 'config.toml'),
      `[hooks.state."a:pre_tool_use:0:0"]\ntrusted_hash = "${trusted_hash}"`,
    )
    const trusts = (written: string) => {
      const hooks = { PreToolUse: [hookGroup(written, 5, 'Edit|Write')] }
      writeFileSync(join(folder, 'hooks.json'), JSON.stringify({ hooks }))
      return trustsEditHook(folder, written)
    }
    expect([trusts(command), trusts(`${command} --home /a`)]).to.eql([true, false])
  })

  it('is known by the name in its handshake', () => {
    const names = [
      'claude-code',
      'codex-mcp-client',
      'cursor-vscode',
      'gemini-cli-mcp-client',
      'opencode',
      'claude-ai',
    ]
    expect([...names, 'Visual Studio Code', 'windsurf-client'].map(hostOfClient)).to.eql(HOSTS)
  })
})
