import { spawnSync } from 'node:child_process'
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from 'chai'
import { BIN, knos, knosJson, type Place } from '../support/cli'
import { HOOK_PAYLOADS, isDenial } from '../support/hosts'
import { startAgent } from '../support/mcp'
import { scratchProject } from '../support/project'
import { scratchDir } from '../support/scratch'

const MODULES = join(dirname(BIN), '../node_modules')
const VERSIONS = ['better-sqlite3', 'better-sqlite3-13']

/** Returns the bin of a copy of knos that has no addon, or one with this content. */
function installWith(addon?: string) {
  const root = scratchDir('install')
  cpSync(dirname(BIN), join(root, 'dist'), { recursive: true, filter: (path) => !path.endsWith('.map') })
  const modules = join(root, 'node_modules')
  for (const part of ['package.json', 'lib'])
    cpSync(join(MODULES, 'better-sqlite3-13', part), join(modules, 'better-sqlite3-13', part), {
      recursive: true,
    })
  symlinkSync(join(MODULES, 'web-tree-sitter'), join(modules, 'web-tree-sitter'))
  if (addon)
    for (const version of VERSIONS) {
      mkdirSync(join(modules, version, 'build/Release'), { recursive: true })
      writeFileSync(join(modules, version, 'build/Release/better_sqlite3.node'), addon)
    }
  return join(root, 'dist/knos.js')
}

function run(place: Place, args: string[], input = '') {
  return spawnSync(process.execPath, args, { ...place, input, encoding: 'utf8' })
}

/** Returns Node's arguments for claiming this version of Node-API. */
function withNodeApi(version: number) {
  const preload = join(scratchDir(), 'preload.js')
  writeFileSync(preload, `Object.defineProperty(process.versions, 'napi', { value: '${version}' })`)
  return ['--require', preload]
}

describe('a SQLite addon that cannot load', () => {
  const { repo, place } = scratchProject({ 'README.md': 'The ledger is closed monthly.\n' })
  let missing: string
  before(async () => {
    missing = installWith()
    await knosJson(place, 'claim', 'the ledger', '--path', 'README.md')
  })

  it('is blamed on the install script where Node is too old for the prebuilt one', () => {
    const { status, stderr } = run(place, [...withNodeApi(9), missing, 'ask', 'ledger'])
    expect(status).to.equal(1)
    expect(stderr).to.include(`SQLite cannot load on Node ${process.version}`)
    expect(stderr).to.match(/install script was skipped.*\n.*without --ignore-scripts/)
  })

  it('is blamed on the install or the system where it should have come built', () => {
    const { stderr } = run(place, [...withNodeApi(10), missing, 'ask', 'ledger'])
    expect(stderr).to.match(/none is made for this system.*\nInstall knos again/)
  })

  it("is explained in the system's words when it is refused", () => {
    const { stderr } = run(place, [installWith('not a library'), 'ask', 'ledger'])
    expect(stderr).to.match(/the system refused its addon \(.*better_sqlite3\.node/)
  })

  it('is what doctor reports, with no database called damaged', () => {
    const { status, stdout } = run(place, [missing, 'doctor', '--json'])
    const checks: { area: string }[] = JSON.parse(stdout).checks
    const [check, ...others] = checks.filter(({ area }) => area === 'store')
    expect({ status, others }).to.eql({ status: 1, others: [] })
    expect(check).to.include({ name: 'SQLite', status: 'failed' }).and.have.property('fix')
  })

  it('lets an edit go on that would have been denied', () => {
    const facts = { conversation: 'other', directory: repo.root, path: join(repo.root, 'README.md') }
    const payload = JSON.stringify(HOOK_PAYLOADS['claude-code']('edit', facts))
    expect(isDenial(run(place, [BIN, 'hook', 'claude-code'], payload))).to.equal(true)
    const reply = run(place, [missing, 'hook', 'claude-code'], payload)
    expect([reply.status, isDenial(reply)]).to.eql([0, false])
    expect(reply.stderr).to.include('SQLite cannot load')
  })

  it('leaves the MCP server running, to tell the agent', async () => {
    const agent = await startAgent({ ...place, bin: missing })
    const { failed, text } = await agent.call('search', { query: 'ledger' }).finally(agent.close)
    expect(failed).to.equal(true)
    expect(text).to.match(/SQLite cannot load.*install knos again/is)
  })

  it('costs the memory nothing', async () => {
    for (const command of [['point'], ['remember', 'Jobs live in Postgres.'], ['status']])
      expect(run(place, [missing, ...command]).stderr).to.include('SQLite cannot load')
    expect((await knos(place, 'status')).stdout).to.include('the ledger')
  })
})
