import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, existsSync, readdirSync, realpathSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { expect } from 'chai'
import { scratchRepo } from '../support/repo'
import { scratchDir, scratchMachine } from '../support/scratch'
import { NEW_NODE, npm, run, THIS_MACHINE, type Toolchain, withNpm12, withoutCompiler } from './toolchains'

const CHECKOUT = join(__dirname, '../..')
const BUILD_TOOLS = /(^|\/)node_modules\/(hardhat|solc|typescript|tsx|esbuild)$/
const OLD_ADDON = 'node_modules/better-sqlite3/build/Release/better_sqlite3.node'

/** A repo with the files of this checkout as they are now, and nothing installed or built. */
function freshClone() {
  const clone = scratchRepo(undefined, 'knos')
  const listed = execFileSync('git', ['ls-files', '-zco', '--exclude-standard'], { cwd: CHECKOUT })
  for (const path of String(listed).split('\0'))
    if (path && existsSync(join(CHECKOUT, path))) cpSync(join(CHECKOUT, path), join(clone.root, path))
  clone.commit('Copy the checkout')
  return clone.root
}

type Way = {
  /** Undefined where the Node that it needs is not at hand. */
  toolchain: (() => Toolchain | Promise<Toolchain>) | undefined
  /** Returns the arguments for `npm install --global`. */
  prepare(tools: Toolchain): Promise<string[]>
}

async function pack(tools: Toolchain, cwd: string, ...args: string[]) {
  const folder = scratchDir('tarball')
  await npm(tools, cwd, 'pack', '--pack-destination', folder, ...args)
  return readdirSync(folder).map((name) => join(folder, name))
}

const gitUrl = () => `git+${pathToFileURL(freshClone())}`

let tarball: Promise<string[]> | undefined

/** An older npm passes --global on to the install in its clone, and the two trip over each other. So it packs first. */
function packedGitUrl() {
  tarball ??= pack(THIS_MACHINE, scratchDir(), '--allow-git=all', gitUrl())
  return tarball
}

const WAYS: Record<string, Way> = {
  'from a packed git URL, with this Node and npm': {
    toolchain: () => THIS_MACHINE,
    prepare: packedGitUrl,
  },
  'from a new clone, by npm 12 with no compiler': {
    toolchain: NEW_NODE ? withNpm12 : undefined,
    async prepare(tools) {
      const clone = freshClone()
      await npm(tools, clone, 'ci')
      return pack(tools, clone)
    },
  },
  'from a git URL, by npm 12 with no compiler': {
    toolchain: NEW_NODE ? withNpm12 : undefined,
    prepare: async () => ['--allow-git=root', gitUrl()],
  },
}

const CONSUMER = `
import { ask, claim, createContext, KnosError, type Reply, remember, share } from 'knos'

export async function use(): Promise<string[]> {
  const context = createContext({ cwd: '.' })
  const { id } = await remember(context, { fact: 'Jobs live in Postgres.' })
  const reply: Reply = await ask(context, { question: 'jobs', limit: 3 })
  const { folders } = await share(context, { folders: ['src'], reader: 'ana.base.eth' })
  // @ts-expect-error A topic is required.
  await claim(context, {})
  // @ts-expect-error The reply is typed.
  reply.answers[0].score
  return [id, folders[0].role, KnosError.name]
}
`

for (const [way, { toolchain, prepare }] of Object.entries(WAYS))
  describe(`knos, installed ${way}`, function () {
    this.timeout(20 * 60_000)
    const prefix = scratchDir('prefix')
    const bin = join(prefix, 'bin/knos')
    const installed = join(prefix, 'lib/node_modules/knos')
    const { root: cwd } = scratchRepo({
      'src/queue.ts': '/** Jobs wait here until a worker is free. */\nexport function enqueueJob() {}\n',
      'docs/guide.md': 'The ledger is closed monthly.\n',
    })
    const { env } = scratchMachine()
    before(async function () {
      if (!toolchain) return this.skip()
      const tools = await toolchain()
      await npm(tools, prefix, 'install', '--global', '--prefix', prefix, ...(await prepare(tools)))
      env.PATH = `${join(prefix, 'bin')}:${tools}`
    })

    it('is a real folder, with no sources, source maps or build tools', () => {
      expect(realpathSync(installed)).to.equal(installed)
      expect(readdirSync(installed)).to.include('dist').and.not.include('src')
      const paths = readdirSync(installed, { recursive: true }) as string[]
      expect(paths.filter((path) => BUILD_TOOLS.test(path) || /^dist\/.*\.map$/.test(path))).to.eql([])
    })

    it('reads a real repo, answers from it by the CLI and over MCP, and runs the demo', async () => {
      const { stdout } = await run(join(CHECKOUT, '.ci/first-use'), {
        env: { ...process.env, PATH: env.PATH },
      })
      expect(stdout).to.equal('ok: knos point\nok: knos ask\nok: knos mcp\nok: knos demo\n')
    })

    if (toolchain === withNpm12)
      it('has run no install script', () => {
        expect(existsSync(join(installed, 'node_modules/better-sqlite3/binding.gyp'))).to.equal(true)
        expect(existsSync(join(installed, OLD_ADDON))).to.equal(false)
      })
    else
      it('keeps its memory after a switch to a newer Node', async function () {
        if (!NEW_NODE) return this.skip()
        await run(bin, ['remember', 'Invoices are numbered by year.'], { cwd, env })
        const newer = { cwd, env: { ...env, PATH: withoutCompiler(NEW_NODE) } }
        expect((await run(bin, ['ask', 'how are invoices numbered?'], newer)).stdout).to.include('by year')
      })

    it('finds a symbol over MCP', async () => {
      const client = new Client({ name: 'test-agent', version: '1' })
      await client.connect(new StdioClientTransport({ command: bin, args: ['mcp'], cwd, env }))
      const about = await client.callTool({ name: 'about', arguments: { thing: 'src/queue.ts' } })
      await client.close()
      expect(JSON.stringify((about.structuredContent as { outline: object }).outline)).to.include(
        'enqueueJob',
      )
    })

    it('serves the viewer with its script and styles', async () => {
      const child = spawn(bin, ['view', '--no-open', '--json'], { cwd, env, stdio: ['ignore', 'pipe', 2] })
      try {
        const [printed] = await Promise.race([once(child.stdout, 'data'), once(child, 'close')])
        const { url } = JSON.parse(String(printed))
        const page = await (await fetch(url)).text()
        const assets = [...page.matchAll(/(?:src|href)="([^"]+\.(?:js|css))"/g)].map(([, path]) => path)
        expect(assets).to.have.length.above(1)
        for (const path of assets) expect((await fetch(new URL(path, url))).status, path).to.equal(200)
      } finally {
        child.kill()
      }
    })

    it('runs its example', async () => {
      const example = join(installed, 'examples/share-a-decision.mjs')
      expect((await run('node', [example], { cwd, env })).stdout).to.include(
        'Teammate: Jobs live in Postgres.',
      )
    })

    it('gives its types to ES modules and to CommonJS', async () => {
      const project = join(prefix, 'lib')
      const files = ['consumer.mts', 'consumer.cts']
      for (const file of files) writeFileSync(join(project, file), CONSUMER)
      const compilerOptions = {
        strict: true,
        skipLibCheck: true,
        noEmit: true,
        target: 'ES2022',
        module: 'NodeNext',
        types: ['node'],
        typeRoots: [join(CHECKOUT, 'node_modules/@types')],
      }
      writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, files }))
      const tsc = run('node', [require.resolve('typescript/bin/tsc')], { cwd: project, env })
      const { stdout, code = 0 } = await tsc.catch((failure) => failure)
      expect({ stdout, code }).to.eql({ stdout: '', code: 0 })
    })
  })

describe('knos, installed on a new Node with no compiler, by an npm that runs install scripts', function () {
  this.timeout(20 * 60_000)

  it('works whether or not the addon for older Nodes could be fetched', async function () {
    if (!NEW_NODE) return this.skip()
    const [tools, prefix] = [withoutCompiler(NEW_NODE), scratchDir('prefix')]
    const flags = ['--prefix', prefix, '--dangerously-allow-all-scripts']
    await npm(tools, prefix, 'install', '--global', ...flags, ...(await packedGitUrl()))
    const { root: cwd } = scratchRepo({ 'guide.md': 'The ledger is closed monthly.\n' })
    const { env } = scratchMachine({ PATH: tools })
    const { stdout } = await run(join(prefix, 'bin/knos'), ['ask', 'when is the ledger closed?'], {
      cwd,
      env,
    })
    expect(stdout).to.include('monthly')
  })
})
