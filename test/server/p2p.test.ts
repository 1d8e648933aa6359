import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join as joinPath } from 'node:path'
import { expect } from 'chai'
import { share } from '../../src'
import { join } from '../../src/actions/sharing/join'
import { findWallet, unlockWallet, walletPath } from '../../src/chain/wallet/wallet'
import { signIn, signInMessage } from '../../src/remote/authenticators/siwe/sign-in'
import { dialFrom } from '../../src/remote/transports/transports'
import { serve } from '../../src/server/serve'
import { knos, knosJson, startKnos } from '../support/cli'
import { useLoopbackDht } from '../support/dht'
import { failsWith } from '../support/rejection'
import { scratchDir } from '../support/scratch'
import { ledgerFiles, ledgerProject, SRC_FILES, scratchTeammate, startServe } from '../support/sharing'

describe('an owner who is reached by key', () => {
  const env = useLoopbackDht()
  let project: ReturnType<typeof ledgerProject>
  let bob: ReturnType<typeof scratchTeammate>
  const closers: (() => unknown)[] = []
  const dial = (url: string, init?: RequestInit) =>
    dialFrom({ machine: bob.context.machine, networks: [] })(url, init)
  const shareSrc = () => share(project.owner, { folders: ['src'], reader: bob.address })
  async function start(options = {}) {
    const serving = await serve(project.owner, { port: 0, p2p: true, ...options })
    closers.push(serving.close)
    return serving
  }

  beforeEach(async () => {
    project = ledgerProject(env)
    bob = scratchTeammate(env)
    await shareSrc()
  })
  afterEach(async () => {
    for (const close of [bob.context.close, ...closers.splice(0)]) await close()
  })

  it('keeps its URL over a restart, which a running teammate does not notice', async () => {
    const first = await start()
    await join(bob.context, { ...first, name: 'ada' })
    expect(await ledgerFiles(bob.context, { from: 'ada' })).to.eql(SRC_FILES)
    await first.close()
    expect((await start()).url).to.equal(first.url)
    expect(await ledgerFiles(bob.context, { from: 'ada' })).to.eql(SRC_FILES)
  })

  it('keeps that key as it does the wallet', async () => {
    project.machine.env.KNOS_PRIVATE_KEY = `0x${'1'.repeat(64)}`
    project.machine.env.KNOS_PASSPHRASE = 'correct horse'
    await (await start()).close()
    expect(findWallet(project.machine, 'p2p')).to.include({ protection: 'passphrase' })
    expect(statSync(walletPath(project.machine, 'p2p')).mode & 0o777).to.equal(0o600)
    project.machine.env.KNOS_PASSPHRASE = ''
    await failsWith('wallet_locked', start())
  })

  it('is not announced by a plain `serve`', async () => {
    const { url, close } = await start()
    expect((await dial(`${url}/sign-in`)).status).to.equal(200)
    await close()
    await start({ p2p: false })
    expect((await failsWith('unreachable', dial(`${url}/sign-in`))).hint).to.include('serve --p2p')
  })

  it('refuses a sign-in that was made for another key', async () => {
    const { url, owner } = await start()
    const account = unlockWallet(bob.machine)
    const statusFor = async (named: string) => {
      const challenge = await (await dial(`${url}/sign-in`)).json()
      const message = signInMessage(account.address, challenge, { url: named, owner, now: Date.now() })
      const body = JSON.stringify({ message, signature: await account.signMessage({ message }) })
      return (await dial(`${url}/sign-in`, { method: 'POST', body })).status
    }
    expect([await statusFor(url), await statusFor(`knos://${'a'.repeat(64)}`)]).to.eql([200, 401])
  })

  it('gives all strangers one allowance, which is not that of a teammate', async () => {
    const { url, owner } = await start({ rate: 4 })
    const [bobs, strangers] = await Promise.all(
      [bob, scratchTeammate()].map(({ machine }) =>
        signIn(unlockWallet(machine), { url, owner, now: Date.now() }, dial),
      ),
    )
    const statusWith = async (token: string) =>
      (await dial(`${url}/shares`, { headers: { authorization: `Bearer ${token}` } })).status
    expect([await statusWith(bobs), await statusWith(strangers)]).to.eql([200, 200])
    for (let sent = 0; sent < 10; sent++) expect(await statusWith('')).to.equal(401)
    expect([await statusWith(''), await statusWith(strangers), await statusWith(bobs)]).to.eql([
      429, 429, 200,
    ])
  })

  it('refuses the options of a TCP server', async () => {
    for (const option of [{ host: '127.0.0.1' }, { publicUrl: 'https://knos.example' }, { tlsCert: 'a.pem' }])
      await failsWith('bad_option', start(option))
    await failsWith('bad_port', start({ port: -1 }))
  })

  // An idle stream is kept for longer than a test may take, so a process that waited for that would fail here.
  it('is joined and asked by commands and an MCP server that then exit, and only dialling loads hyperdht', async () => {
    const { url, owner, stop } = await startServe(project.place, '--p2p')
    closers.push(stop)
    const { stdout } = await knos(project.place, 'share', 'src', '--with', bob.address)
    expect(stdout).to.include('`knos serve --p2p`').and.include(`knos join ${url} --owner ${owner}\n`)
    await knosJson(bob.place, 'join', url, '--owner', owner, '--name', 'ada')

    const [watcher, loaded] = ['watch.js', 'loaded'].map((name) => joinPath(scratchDir(), name))
    writeFileSync(
      watcher,
      `process.on('exit', () => require('fs').writeFileSync('${loaded}', Object.keys(require.cache).join('\\n')))`,
    )
    const loadedBy = async (...args: string[]) => {
      const env = { ...bob.place.env, NODE_OPTIONS: `--require ${watcher}` }
      expect((await knosJson({ cwd: project.repo.root, env }, 'ask', 'ledger', ...args)).status).to.equal(
        'answered',
      )
      const sources = readFileSync(loaded, 'utf8')
        .split('\n')
        .map((file) => (existsSync(`${file}.map`) ? readFileSync(`${file}.map`, 'utf8') : file))
      return ['hyperdht', 'viem'].filter((name) =>
        sources.some((text) => text.includes(`node_modules/${name}/`)),
      )
    }
    expect(await loadedBy('--from', 'ada')).to.eql(['hyperdht', 'viem'])
    expect(await loadedBy()).to.eql([])

    const params = { name: 'search', arguments: { query: 'ledger', on_behalf_of: 'me' } }
    const call = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })
    expect((await startKnos(bob.place, ['mcp'], `${call}\n`).ended).stdout).to.include('rounds half up')
    expect((await stop()).code).to.equal(0)
  }).timeout(110_000)
})
