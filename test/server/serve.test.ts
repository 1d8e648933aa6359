import { execFileSync } from 'node:child_process'
import dns from 'node:dns'
import { request } from 'node:http'
import { join as joinPath } from 'node:path'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { expect } from 'chai'
import { checkoutOf } from '../../src/access/admit'
import { ask } from '../../src/actions/ask'
import { claim } from '../../src/actions/claim'
import { audit } from '../../src/actions/sharing/audit'
import { join } from '../../src/actions/sharing/join'
import { leave } from '../../src/actions/sharing/leave'
import { share } from '../../src/actions/sharing/share'
import { verify } from '../../src/actions/sharing/verify'
import { verifyAudit } from '../../src/actions/sharing/verify-audit'
import { show } from '../../src/actions/show'
import { unlockWallet } from '../../src/chain/wallet/wallet'
import { signIn } from '../../src/remote/authenticators/siwe/sign-in'
import { TOKEN_LIFE_MS } from '../../src/remote/authenticators/siwe/verifier'
import { type Line, withLine } from '../../src/remote/transports/p2p/line'
import type { Dial } from '../../src/remote/transports/transport'
import { dialFrom } from '../../src/remote/transports/transports'
import { type Serving, serve } from '../../src/server/serve'
import { keepNetwork } from '../../src/sharing/kept-network'
import { MINUTE } from '../../src/text/time'
import { randomAddress } from '../support/chain'
import { knosJson } from '../support/cli'
import { useLoopbackDht } from '../support/dht'
import { startLoopbackServer } from '../support/loopback-server'
import { connectAgent } from '../support/mcp'
import { asAgent, scratchProject } from '../support/project'
import { failsWith } from '../support/rejection'
import { scratchRepo } from '../support/repo'
import { scratchDir, scratchMachine } from '../support/scratch'
import { ledgerFiles, ledgerProject, SRC_FILES, scratchTeammate } from '../support/sharing'

for (const p2p of [false, true]) describe(p2p ? 'serve --p2p' : 'serve', () => suite(p2p))

function suite(p2p: boolean) {
  const env = p2p ? useLoopbackDht() : {}
  /** For ports, host names, certificates and proxies, which only TCP has. */
  const overTcp = p2p ? () => {} : it
  let project: ReturnType<typeof ledgerProject>
  let bob: ReturnType<typeof scratchTeammate>
  let serving: Serving
  const closers: (() => unknown)[] = []

  async function start(options = {}, { owner } = project) {
    // A machine has one key, so a second server would answer at the same URL.
    if (p2p && owner === project.owner) await serving?.close()
    const started = await serve(owner, { port: 0, p2p, ...options })
    closers.push(started.close)
    return started
  }
  const dial: Dial = (url, init) => dialFrom({ machine: bob.context.machine, networks: [] })(url, init)
  const tokenOf = ({ machine }: typeof bob, { url, owner } = serving) =>
    signIn(unlockWallet(machine), { url, owner, now: machine.now() }, dial)
  const joinAs = (name: string, { url, owner } = serving) => join(bob.context, { url, owner, name })

  /** A stock MCP client, signed in. */
  async function signedIn(person = bob) {
    const client = new Client({ name: 'stock', version: '1' })
    const requestInit = { headers: { authorization: `Bearer ${await tokenOf(person)}` } }
    await client.connect(
      new StreamableHTTPClientTransport(new URL(`${serving.url}/mcp`), { requestInit, fetch: dial }),
    )
    closers.push(() => client.close())
    const call = async (name: string, input: object) =>
      (await client.callTool({ name, arguments: { ...input } })).structuredContent
    return { client, call }
  }

  /** `fetch` would not send a Host header of our choosing. */
  function statusOf(path: string, { body = '', url = serving.url, ...options } = {}) {
    const send = ({ agent }: Partial<Line>) =>
      new Promise((resolve, reject) =>
        request(url.replace('knos:', 'http:') + path, { ...options, agent }, (response) =>
          resolve(response.resume().statusCode),
        )
          .on('error', reject)
          .end(body),
      )
    return p2p ? withLine({ machine: bob.context.machine, networks: [] }, send) : send({})
  }

  beforeEach(async () => {
    project = ledgerProject(env)
    bob = scratchTeammate(env)
    await share(project.owner, { folders: ['src'], reader: bob.address })
    serving = await start()
  })
  afterEach(async () => {
    for (const close of [...closers.splice(0).reverse(), project.owner.close, bob.context.close])
      await close()
  })

  it('offers the reading tools only, and tells nothing of claims', async () => {
    await claim(project.agent, { topic: 'ledger', paths: ['src'] })
    const { client, call } = await signedIn()
    const { tools } = await client.listTools()
    expect(tools.every(({ annotations }) => annotations.readOnlyHint)).to.equal(true)
    expect(await call('remember', { fact: 'x' }).catch(String)).to.include('no tool')
    const reply = await call('search', { query: 'ledger' })
    expect(reply.answers.flatMap(({ paths }) => paths).sort()).to.deep.equal(SRC_FILES)
    expect(reply.held).to.deep.equal([])
  })

  overTcp('can be joined by a host name with no dot', async () => {
    const { lookup } = dns
    dns.lookup = (host, ...rest) => lookup(host === 'my-laptop' ? '127.0.0.1' : host, ...rest)
    closers.push(() => Object.assign(dns, { lookup }))
    const { port } = new URL(serving.url)
    await serving.close()
    const url = `http://my-laptop:${port}`
    await start({ port: Number(port), publicUrl: url, insecureHttp: true })
    await join(bob.context, { url, owner: serving.owner, name: 'ada', insecureHttp: true })
    expect(await ledgerFiles(bob.context, { from: 'ada' })).to.deep.equal(SRC_FILES)
  })

  it('takes the address from the signature, never from an argument', async () => {
    const { call } = await signedIn(scratchTeammate(env))
    for (const route of [{ on_behalf_of: bob.address }, { from: bob.address }])
      expect((await call('search', { query: 'ledger', ...route })).error).to.include({ code: 'wrong_caller' })
    expect(
      (await (await signedIn()).call('search', { query: 'ledger', on_behalf_of: bob.address })).status,
    ).to.equal('answered')
  })

  it('tells a stranger the same of what exists and what does not, and only counts them', async () => {
    const stranger = scratchTeammate(env)
    const { call } = await signedIn(stranger)
    for (const repo of [undefined, 'shop', 'nope', project.repo.root])
      for (const ref of ['src/billing.md', 'nope/nothing.md']) {
        const { receipt, ...reply } = await call('read', { ref, repo })
        expect(reply).to.deep.equal({
          status: 'not_shared',
          answers: [],
          held: [],
          message: 'Nothing shared with you.',
        })
        expect(receipt).to.deep.include({ entries: [], blockNumber: 0 })
      }
    expect((await join(stranger.context, serving)).folders).to.deep.equal([])
    expect(await audit(project.owner)).to.deep.equal({ entries: [], strangers: 8 })
  })

  it("takes no path for a repo or a file, and names none of the owner's in an error", async () => {
    const { call } = await signedIn()
    expect((await call('search', { query: 'ledger', repo: project.repo.root })).status).to.equal('not_shared')
    for (const ref of [joinPath(project.repo.root, 'src/billing.md'), '../shop/src/billing.md', 'C:\\shop'])
      expect((await call('read', { ref })).error).to.include({ code: 'bad_arguments' })
    checkoutOf(project.owner).access.exec(
      `CREATE TRIGGER t BEFORE INSERT ON audit BEGIN SELECT raise(FAIL, '${project.repo.root}'); END`,
    )
    expect((await call('search', { query: 'ledger' })).error).to.include({
      code: 'owner_failed',
      message: "The owner's knos could not answer.",
    })
  })

  it('refuses a request with no token, a foreign Host or Origin, too many bytes, or a batch', async () => {
    const authorization = `Bearer ${await tokenOf(bob)}`
    expect(await statusOf('/shares', { headers: { authorization } })).to.equal(200)
    for (const path of ['/shares', '/mcp', '/anything']) expect(await statusOf(path)).to.equal(401)
    expect(await statusOf('/shares', { headers: { authorization, host: 'other.example' } })).to.equal(403)
    expect(
      await statusOf('/shares', { headers: { authorization, origin: 'https://other.example' } }),
    ).to.equal(403)
    expect(await statusOf('/sign-in', { method: 'POST', body: 'x'.repeat(70_000) })).to.equal(413)
    expect(await statusOf('/sign-in', { method: 'POST', body: '{' })).to.equal(401)
    expect(await statusOf('/mcp', { method: 'POST', headers: { authorization }, body: '[]' })).to.equal(400)
  })

  it('limits the rate of each address, for a minute', async () => {
    const slow = await start({ rate: 4 })
    const tryAs = async (token: string) =>
      statusOf('/shares', { url: slow.url, headers: { authorization: `Bearer ${token}` } })
    const [bobs, anothers] = [await tokenOf(bob, slow), await tokenOf(scratchTeammate(env), slow)]
    const statuses = []
    for (const token of [bobs, bobs, bobs, bobs, bobs, anothers]) statuses.push(await tryAs(token))
    expect(statuses).to.deep.equal([200, 200, 200, 200, 429, 200])
    expect(await statusOf('/sign-in', { url: slow.url })).to.equal(429)
    project.machine.advance(MINUTE)
    expect(await tryAs(bobs)).to.equal(200)
  })

  overTcp(
    'refuses plain HTTP beyond loopback, and other settings that cannot work, before it listens or dials',
    async () => {
      await failsWith('plain_http', start({ host: '0.0.0.0' }))
      await failsWith('plain_http', start({ publicUrl: 'http://laptop.example' }))
      await failsWith('bad_url', start({ host: '0.0.0.0', insecureHttp: true }))
      await failsWith('bad_url', start({ publicUrl: 'https://laptop.example/knos' }))
      await failsWith('bad_port', start({ port: 70_000 }))
      await failsWith('bad_option', start({ rate: 0 }))
      await failsWith('bad_certificate', start({ tlsCert: 'missing.pem' }))
      await failsWith('cannot_listen', start({ port: Number(new URL(serving.url).port) }))
    },
  )

  overTcp('leaves nothing listening when it fails to start', async () => {
    await serving.close()
    const port = Number(new URL(serving.url).port)
    keepNetwork(checkoutOf(project.owner), { name: 'base-sepolia', rpcUrls: ['http://127.0.0.1:9'] })
    project.machine.env.KNOS_RPC_URL = 'nonsense'
    await failsWith('bad_rpc_url', start({ port }))
    expect((await start({ port }, ledgerProject())).url).to.equal(serving.url)
  })

  overTcp('serves HTTPS with a certificate', async () => {
    const [tlsCert, tlsKey] = ['cert.pem', 'key.pem'].map((name) => joinPath(scratchDir(), name))
    const subject = ['-subj', '/CN=knos', '-addext', 'subjectAltName=IP:127.0.0.1']
    const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1', '-nodes', '-keyout', tlsKey]
    execFileSync('openssl', ['req', '-x509', ...key, ...subject, '-out', tlsCert], { stdio: 'ignore' })
    const { url, owner } = await start({ tlsCert, tlsKey })
    await failsWith('unreachable', join(bob.context, { url, owner }))
    const trusting = { ...bob.place, env: { ...bob.place.env, NODE_EXTRA_CA_CERTS: tlsCert } }
    expect((await knosJson(trusting, 'join', url, '--owner', owner)).folders).to.have.length(1)
  })

  describe('to a teammate who joins', () => {
    it("lists their folders, and says that the owner's local network cannot be checked", async () => {
      const { folders } = await joinAs('alice')
      expect(folders).to.have.length(1)
      expect(folders[0]).to.include({ repo: 'shop', path: 'src', network: 'local', verified: null })
      await failsWith('cannot_verify', verify(bob.context, { folder: 'src' }))
      await failsWith('owner_refused', join(bob.context, { url: serving.url, owner: randomAddress() }))
    })

    it('sends a question only by `from` or their own address, and labels what comes back', async () => {
      await joinAs('alice')
      const own = { ...bob.context, cwd: scratchRepo({ 'a.md': 'Nothing here.\n' }).root }
      expect((await ask(own, { question: 'ledger' })).message).to.include('alice ("shop/src")')
      expect(await ledgerFiles(own, { onBehalfOf: randomAddress() })).to.equal('not_shared')
      await failsWith('wrong_caller', ledgerFiles(own, { from: 'alice', onBehalfOf: randomAddress() }))
      expect((await audit(project.owner)).entries).to.be.empty

      expect(await ledgerFiles(own, { onBehalfOf: bob.address })).to.deep.equal(SRC_FILES)
      const { answers } = await ask(own, { question: 'ledger route', from: 'Alice' })
      expect(answers[0].source).to.include({
        owner: serving.owner,
        label: 'src/api/routes.md:1 (from alice/shop)',
      })
      expect((await ask(own, { question: 'ledger' })).status).to.equal('nothing')
      await leave(own)
      await failsWith('not_joined', ledgerFiles(own, { from: 'alice' }))
      expect((await failsWith('not_joined', leave(own))).message).to.include('any owner')
    })

    it('passes `about` and `route` on too, with nothing from outside the grant', async () => {
      await claim(project.agent, { topic: 'rounding rework', paths: ['src'] })
      await joinAs('alice')
      const agent = await connectAgent(asAgent(bob.context))
      for (const [tool, input] of [
        ['about', { thing: 'src/billing.md' }],
        ['route', { goal: 'ledger' }],
      ] as const) {
        const { text, data } = await agent.call(tool, { ...input, from: 'alice' })
        expect(text).to.include('src/billing.md')
        expect(JSON.stringify(data)).not.to.match(/src-old|README|docs\/|\.env|rounding rework/)
      }
    })

    it('strips terminal codes from what an owner says', async () => {
      project.repo.commit('Add colour', { 'src/colour.md': 'A \x1b[31mcrimson\x1b[0m crimson note.\n' })
      await joinAs('alice')
      expect((await ask(bob.context, { question: 'crimson note', from: 'alice' })).answers[0].text).to.equal(
        'A crimson crimson note.',
      )
    })

    it('answers from every shared repo and joined owner, or the one named, and says who is offline', async () => {
      const notes = scratchRepo({ 'src/notes.md': 'Ledger notes.\n' }, 'notes')
      await share({ ...project.owner, cwd: notes.root }, { folders: ['src'], reader: bob.address })
      const carol = scratchProject({ 'lib/c.md': 'A ledger too.\n' }, scratchMachine(env))
      await share(carol.owner, { folders: ['lib'], reader: bob.address })
      const carols = await start({}, carol)
      await joinAs('alice')
      await joinAs('carol', carols)
      await failsWith('usage', leave(bob.context))

      expect(await ledgerFiles(bob.context, { onBehalfOf: bob.address })).to.deep.equal([
        'lib/c.md',
        ...SRC_FILES,
        'src/notes.md',
      ])
      expect(await ledgerFiles(bob.context, { from: 'alice/notes' })).to.deep.equal(['src/notes.md'])
      await carols.close()
      expect(await ledgerFiles(bob.context, { from: 'carol' })).to.equal('unreachable')
      const reply = await ask(bob.context, { question: 'ledger', onBehalfOf: bob.address, limit: 2 })
      expect(reply.answers).to.have.length(2)
      expect(reply.message).to.match(/carol: .* cannot be reached/)
    })

    it('gives advice that fits a refusal, and quotes only its message', async () => {
      const stranger = join(bob.context, { url: serving.url, owner: randomAddress() })
      expect((await failsWith('owner_refused', stranger)).hint).to.include('--public-url')

      await joinAs('alice', await start({ rate: 6 }))
      const outside = await failsWith('owner_refused', show(bob.context, { ref: '../x', from: 'alice' }))
      expect(outside.hint).to.include('Change the request')
      const askOften = async () => {
        for (let asked = 0; asked < 6; asked++) await ledgerFiles(bob.context, { from: 'alice' })
      }
      const { message, hint } = await failsWith('owner_refused', askOften)
      expect(message).to.match(/said: "Too many requests\. Try again in \d+ seconds\."$/)
      expect(hint).to.equal('Try again later, or tell the owner.')
    })

    it('signs in again by itself when its token lapses', async () => {
      await joinAs('alice')
      await ledgerFiles(bob.context, { from: 'alice' })
      for (const { machine } of [project, bob]) machine.advance(TOKEN_LIFE_MS)
      expect(await ledgerFiles(bob.context, { from: 'alice' })).to.deep.equal(SRC_FILES)
    })

    overTcp(
      'works through a proxy that is its public URL, and shows when that proxy changes a reply',
      async () => {
        let change = (text: string) => text
        const proxy = await startLoopbackServer(
          async ({ url, method, headers: { host, connection, ...headers } }, body) => {
            const response = await fetch(serving.url + url, { method, headers, body: body || undefined })
            return { status: response.status, body: JSON.parse(change(await response.text()) || '{}') }
          },
        )
        closers.push(proxy.stop)
        const through = { url: proxy.url, owner: serving.owner }
        expect((await failsWith('owner_refused', joinAs('alice', through))).message).to.include(
          'another server',
        )
        serving = await start({ publicUrl: proxy.url })
        expect((await share(project.owner, { folders: ['src'], reader: bob.address })).join).to.include(
          proxy.url,
        )
        await joinAs('alice', through)
        expect(await ledgerFiles(bob.context, { from: 'alice' })).to.deep.equal(SRC_FILES)

        change = (text) => text.replaceAll('half up', 'half down').replace('"path":"src"', '"path":"docs"')
        await failsWith('bad_receipt', ledgerFiles(bob.context, { from: 'alice' }))
        await failsWith('bad_folder_id', joinAs('alice', through))
      },
    )

    it('gives a receipt that exposes a trail rewritten from the start', async () => {
      await joinAs('alice')
      const given = await ask(bob.context, { question: 'ledger', from: 'alice' })
      const check = async (reply: unknown) =>
        (await verifyAudit(project.owner, { reply: JSON.stringify(reply) })).receipts
      expect(await check(given)).to.deep.equal([{ signed: true, journalled: true }])
      expect(await check({ ...given.receipts[0], blockNumber: 99 })).to.deep.equal([
        { signed: false, journalled: true },
      ])
      await failsWith('bad_receipt', check({}))

      checkoutOf(project.owner).access.exec("DELETE FROM audit; DELETE FROM settings WHERE name = 'audit'")
      expect(await verifyAudit(project.owner)).to.include({ intact: true })
      expect(await check(given)).to.deep.equal([{ signed: true, journalled: false }])
    })
  })
}
