import { execFile, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, existsSync, readdirSync, realpathSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { expect } from 'chai'
import { scratchRepo } from '../support/repo'
import { scratchDir, scratchMachine } from '../support/scratch'

const CHECKOUT = join(__dirname, '../..')
const BUILD_TOOLS = /(^|\/)node_modules\/(hardhat|solc|typescript|tsx|esbuild)$/
const run = promisify(execFile)

/** npm keeps the user's own settings, which name the registry, but not those of the `npm run` around it. */
function npm(cwd: string, ...args: string[]) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_(package_|lifecycle_|config_(local_prefix|prefix|global_prefix)$)/.test(name),
  )
  const PATH = process.env.PATH?.split(':').filter((folder) => !folder.endsWith('node_modules/.bin'))
  // Where SQLite has to be compiled, this takes seconds instead of minutes.
  const env = { ...Object.fromEntries(inherited), PATH: PATH?.join(':'), CFLAGS: '-O0', CXXFLAGS: '-O0' }
  return run('npm', [...args, '--no-audit', '--no-fund', '--prefer-offline'], { cwd, env })
}

/** A repo with the files of this checkout as they are now, and nothing installed or built. */
function freshClone() {
  const clone = scratchRepo(undefined, 'knos')
  const listed = execFileSync('git', ['ls-files', '-zco', '--exclude-standard'], { cwd: CHECKOUT })
  for (const path of String(listed).split('\0'))
    if (path && existsSync(join(CHECKOUT, path))) cpSync(join(CHECKOUT, path), join(clone.root, path))
  clone.commit('Copy the checkout')
  return clone.root
}

/**
 * Each leaves a tarball in `folder`. A git URL is packed first too: `npm install --global <git URL>` starts
 * a second global install in its clone, and on a busy machine the two trip over each other.
 */
const WAYS = {
  'the checkout': (folder: string) => npm(CHECKOUT, 'pack', '--pack-destination', folder),
  'a git URL': (folder: string) => npm(folder, 'pack', `git+${pathToFileURL(freshClone())}`),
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

for (const [way, pack] of Object.entries(WAYS))
  describe(`knos, installed from ${way}`, function () {
    this.timeout(20 * 60_000)
    const prefix = scratchDir('prefix')
    const bin = join(prefix, 'bin/knos')
    const installed = join(prefix, 'lib/node_modules/knos')
    const { root: cwd } = scratchRepo({
      'src/queue.ts': '/** Jobs wait here until a worker is free. */\nexport function enqueueJob() {}\n',
      'docs/guide.md': 'The ledger is closed monthly.\n',
    })
    const { env } = scratchMachine()
    before(async () => {
      await pack(prefix)
      await npm(prefix, 'install', '--global', '--prefix', prefix, `./${readdirSync(prefix)[0]}`)
    })

    it('is a real folder, with no sources, source maps or build tools', () => {
      expect(realpathSync(installed)).to.equal(installed)
      expect(readdirSync(installed)).to.include('dist').and.not.include('src')
      const paths = readdirSync(installed, { recursive: true }) as string[]
      expect(paths.filter((path) => BUILD_TOOLS.test(path) || /^dist\/.*\.map$/.test(path))).to.eql([])
    })

    it('runs the demo', async () => {
      expect((await run(bin, ['demo'], { cwd, env })).stdout).to.match(/Shared .*Nothing shared with you/s)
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
