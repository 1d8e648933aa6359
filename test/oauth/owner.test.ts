import { existsSync } from 'node:fs'
import { join as joinPath } from 'node:path'
import { expect } from 'chai'
import { toHex } from 'viem'
import { generatePrivateKey } from 'viem/accounts'
import { checkoutOf, type LocalContext } from '../../src/access/admit'
import { ask } from '../../src/actions/ask'
import { approveClient } from '../../src/actions/oauth/approve-client'
import { listClients } from '../../src/actions/oauth/list-clients'
import { revokeClient } from '../../src/actions/oauth/revoke-client'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { remember } from '../../src/actions/remember'
import { audit } from '../../src/actions/sharing/audit'
import { join } from '../../src/actions/sharing/join'
import { share } from '../../src/actions/sharing/share'
import { unshare } from '../../src/actions/sharing/unshare'
import { unlockWallet } from '../../src/chain/wallet/wallet'
import { knosHome } from '../../src/machine'
import { typedApproval } from '../../src/remote/authenticators/oauth/approvals'
import { tagOf } from '../../src/remote/authenticators/oauth/codes'
import { OAUTH_LIMITS } from '../../src/remote/authenticators/oauth/limits'
import { listPlaces, visit } from '../../src/remote/authenticators/oauth/places'
import { signIn } from '../../src/remote/authenticators/siwe/sign-in'
import { type Serving, serve } from '../../src/server/serve'
import { listPeers, savePeer } from '../../src/sharing/machine-database'
import { checkAudit } from '../../src/store/access/audit'
import { HOUR, MINUTE } from '../../src/text/time'
import { newAccount } from '../support/chain'
import { knos } from '../support/cli'
import { type Agent, signInTeammate } from '../support/mcp'
import { approvedBy, browserAgent, plainClient, serveOauth, statusWith } from '../support/oauth'
import { keepScratchProjects } from '../support/project'
import { failsWith } from '../support/rejection'
import { ledgerProject, SRC_FILES, scratchTeammate } from '../support/sharing'

const OWNER_KEY = `0x${'1'.repeat(64)}`
/** The lowest address whose codes open with the same letters as that key's. */
const TWIN = toHex(16937, { size: 20 })

const filesFor = async (agent: Agent) => {
  const { status, answers } = (await agent.call('search', { query: 'ledger', limit: 20 })).data
  return status === 'answered' ? answers.flatMap(({ paths }) => paths).sort() : status
}

describe("OAuth on an owner's own serve", () => {
  let project: ReturnType<typeof ledgerProject>
  let serving: Serving
  let resource: string
  let bob: ReturnType<typeof scratchTeammate>

  const teammate = async (folders: string[]) => {
    const person = scratchTeammate({ KNOS_PRIVATE_KEY: generatePrivateKey() })
    if (folders.length > 0) await share(project.owner, { folders, reader: person.address })
    await join(person.context, { url: serving.url, owner: serving.owner, name: 'alice' })
    return person
  }
  const newCode = async () => (await (await plainClient(resource)).authorize()).code
  const tokenOf = async ({ context }: Pick<typeof bob, 'context'>) =>
    (await (await plainClient(resource)).connect(approvedBy(context))).access_token
  const restart = async (meanwhile = async () => {}) => {
    await serving.close()
    await meanwhile()
    serving = await serveOauth(project.owner, { port: Number(new URL(serving.url).port) })
  }

  before(async () => {
    project = ledgerProject({ KNOS_PRIVATE_KEY: OWNER_KEY })
    keepScratchProjects()
    serving = await serveOauth(project.owner)
    resource = serving.connectors[0].url
    bob = await teammate(['src'])
  })
  after(() => serving.close().then(project.owner.close))

  it("lets the SDK's client find its way in, and search what the approver was granted", async () => {
    const agent = await browserAgent(resource, bob.context)
    expect((await agent.client.listTools()).tools.map(({ name }) => name)).to.eql([
      'search',
      'read',
      'about',
      'route',
    ])
    expect(await filesFor(agent)).to.eql(SRC_FILES)
    expect((await agent.call('read', { ref: 'docs/guide.md' })).data)
      .to.include({ status: 'nothing' })
      .and.not.have.property('receipt')
    expect((await agent.call('search', { query: 'ledger', on_behalf_of: serving.owner })).failed).to.equal(
      true,
    )
  })

  it("names the client in the audit trail, under the entry's hash", async () => {
    await filesFor(await browserAgent(resource, bob.context, { name: 'ChatGPT' }))
    await filesFor(await signInTeammate(bob.machine, serving))
    const [direct, through] = (await audit(project.owner)).entries
    expect(direct).not.to.have.property('client')
    expect(through).to.include({ reader: bob.address, client: 'ChatGPT (agent.example)', outcome: 'allowed' })
    const { access } = checkoutOf(project.owner as LocalContext)
    const faultsWith = (client: string | null) => {
      access.run('UPDATE audit SET client = ? WHERE entry = ?', client, through.entry)
      return checkAudit(access).faults.length
    }
    expect([null, 'Claude (agent.example)', through.client].map(faultsWith)).to.eql([1, 1, 0])
  })

  it('opens nothing but its resource with a token, while a sign-in opens what it did', async () => {
    const token = await tokenOf(bob)
    const signedIn = await signIn(unlockWallet(bob.machine), { ...serving, now: bob.machine.now() })
    for (const [method, path, status] of [
      ['POST', '/mcp', 200],
      ['GET', '/shares', 401],
      ['POST', '/approvals/list', 401],
    ] as const) {
      expect(await statusWith(token, serving.url + path, method), path).to.equal(status)
      expect(await statusWith(signedIn, serving.url + path, method), path).to.equal(200)
    }
    expect(await statusWith(token, `${serving.url}/sign-in`)).to.equal(401)
  })

  it('gives a live token nothing after an unshare', async () => {
    const cy = await teammate(['docs'])
    const agent = await browserAgent(resource, cy.context)
    expect(await filesFor(agent)).to.eql(['docs/guide.md'])
    await unshare(project.owner, { folders: ['docs'], reader: cy.address })
    expect(await filesFor(agent)).to.equal('not_shared')
    expect((await audit(project.owner)).entries[0]).to.include({
      outcome: 'denied',
      client: 'Claude (agent.example)',
    })
  })

  it('keeps tokens over a restart', async () => {
    const token = await tokenOf(bob)
    await restart()
    expect(await statusWith(token, resource)).to.equal(200)
  })

  describe('knos approve', () => {
    it('shows who asks and what they would read, warns, and approves only with --yes', async () => {
      const client = await plainClient(resource)
      const { code, wait } = await client.authorize()
      const { stdout } = await knos(bob.place, 'approve', ...code.toLowerCase().split('-'))
      expect(stdout)
        .to.include('"Claude" asks to read from alice')
        .and.include('agent.example')
        .and.match(/shop +src/)
      expect(stdout).to.include('If somebody sent you the code').and.include(`knos approve ${code} --yes`)
      expect((await knos(bob.place, 'approve', code, '--yes')).stdout).to.include('Approved.')
      expect((await wait()).status).to.equal('approved')
      await failsWith('unknown_code', approveClient(bob.context, { code, yes: true }))
    })

    it("needs the wallet's signature over that very request, and not only a sign-in", async () => {
      const code = await newCode()
      const { server, call } = await visit(bob.machine, listPlaces(bob.machine)[0])
      const which = { code, team: null }
      const approval = { ...(await call('show', which)), server, code }
      const own = unlockWallet(bob.machine)
      const forgeries = [
        newAccount().signTypedData(typedApproval(approval)),
        own.signTypedData(typedApproval({ ...approval, redirect: 'https://other.example' })),
      ]
      for (const signature of await Promise.all(forgeries))
        expect(
          (await failsWith('owner_refused', call('approve', { ...which, signature }))).message,
        ).to.include('signature')
    })

    it('tells a stranger the same of a right code and a wrong one', async () => {
      const [stranger, code] = [await teammate([]), await newCode()]
      for (const tried of [code, `${code.slice(0, 5)}BBBB-BBBB`])
        await failsWith('nothing_shared', approveClient(stranger.context, { code: tried, yes: true }))
    })

    it('limits guessing, right code or not', async () => {
      const [dee, code] = [await teammate(['src']), await newCode()]
      const { call } = await visit(dee.machine, listPlaces(dee.machine)[0])
      project.machine.advance(MINUTE)
      for (let tries = 0; tries < OAUTH_LIMITS.codesPerMinute; tries++)
        await failsWith('unknown_code', call('show', { code: `${code.slice(0, 5)}BBBB-BBBB`, team: null }))
      await failsWith('rate_limited', approveClient(dee.context, { code }))
      project.machine.advance(MINUTE)
      expect(await approveClient(dee.context, { code })).to.include({ approved: false, client: 'Claude' })
    })

    it('refuses what is no code, and asks no server about a code that is not from it', async () => {
      const code = await newCode()
      await failsWith('bad_code', approveClient(bob.context, { code: '50316224dfd2401e' }))
      const foreign = (code.startsWith('B') ? 'C' : 'B') + code.slice(1)
      expect(
        (await failsWith('unknown_code', approveClient(bob.context, { code: foreign }))).hint,
      ).to.include('knos join')
      await failsWith('unknown_code', approveClient(bob.context, { code, from: 'somebody' }))
    })

    it('shows a code to neither of two owners with the same four letters, until one is named', async () => {
      const [fay, code] = [await teammate(['src']), await newCode()]
      expect(tagOf(TWIN)).to.equal(tagOf(serving.owner))
      const twin = { ...listPeers(fay.machine)[0], owner: TWIN, name: 'twin' }
      savePeer(fay.machine, twin)
      expect((await failsWith('usage', approveClient(fay.context, { code }))).hint).to.include('--from')
      expect(await approveClient(fay.context, { code, from: 'alice' })).to.include({ from: 'alice' })
    })

    it("lists and revokes one's own tokens, and nobody else's", async () => {
      const eve = await teammate(['src'])
      const token = await tokenOf(eve)
      const { connections } = await listClients(eve.context)
      expect(connections).to.have.length(1)
      expect(connections[0]).to.include({
        client: 'Claude (agent.example)',
        from: 'alice',
        reader: eve.address,
      })
      const [{ id }] = connections
      await failsWith('unknown_id', revokeClient(bob.context, { id }))
      expect(await statusWith(token, resource)).to.equal(200)
      await revokeClient(eve.context, { id })
      expect(await statusWith(token, resource)).to.equal(401)
    })

    it("lets the server's owner revoke anybody's, even while it is down", async () => {
      const token = await tokenOf(bob)
      await restart(async () => {
        expect(await listClients(bob.context)).to.eql({ connections: [], unanswered: ['alice'] })
        const [newest] = (await listClients(project.owner)).connections
        expect((await revokeClient(project.owner, newest)).revoked.reader).to.equal(bob.address)
      })
      expect(await statusWith(token, resource)).to.equal(401)
    })
  })

  describe('for the owner themselves', () => {
    it('gives nothing for being the owner', async () => {
      const { hint } = await failsWith(
        'nothing_shared',
        approveClient(project.owner, { code: await newCode(), yes: true }),
      )
      expect(hint).to.include('--with myself')
    })

    it('gives what they share with myself, less all that is private, personal or uncommitted', async () => {
      const { owner, repo, machine } = project
      await addPrivate(owner, { path: 'src-old' })
      await remember(owner, { fact: 'My own ledger is kept in pencil', personal: true })
      repo.write({ 'draft.md': 'The ledger may be dropped.\n' })
      const seen = JSON.stringify(await ask(owner, { question: 'ledger', limit: 20 }))
      expect(seen).to.include('round down').and.include('in pencil').and.include('may be dropped')

      await share(owner, { folders: ['.'], reader: 'myself', sessions: true })
      const agent = await browserAgent(resource, owner)
      const { text } = await agent.call('search', { query: 'ledger', limit: 20 })
      expect(text)
        .to.include('closed monthly')
        .and.not.match(/round down|in pencil|may be dropped|\.env/)
      expect((await agent.call('read', { ref: 'src-old/billing.md' })).data.status).to.equal('nothing')

      const { refresh_token } = agent.kept.tokens
      machine.advance(2 * HOUR)
      expect(await filesFor(agent)).to.include('docs/guide.md')
      expect(agent.kept.tokens.refresh_token).not.to.equal(refresh_token)
      await unshare(owner, { reader: 'myself' })
      expect(await filesFor(agent)).to.equal('not_shared')
    })
  })
})

describe('serve and --oauth', () => {
  it('offers none of it without the flag', async () => {
    const { context, machine } = scratchTeammate()
    const { url, close, ...serving } = await serve(context, { port: 0 })
    const paths = ['/mcp', '/.well-known/oauth-authorization-server', '/oauth/authorize']
    const replies = await Promise.all(paths.map((path) => fetch(url + path))).finally(close)
    for (const { status, headers } of replies)
      expect([status, headers.get('www-authenticate')]).to.eql([401, 'Bearer'])
    expect(serving).not.to.have.property('connectors')
    expect(existsSync(joinPath(knosHome(machine), 'oauth.db'))).to.equal(false)
  })

  it('refuses the flag without an HTTPS public URL', async () => {
    const { context } = scratchTeammate()
    for (const reach of [
      {},
      { publicUrl: 'http://laptop.example', insecureHttp: true },
      { p2p: true, publicUrl: 'https://laptop.example' },
    ])
      await failsWith('bad_option', serve(context, { port: 0, oauth: true, ...reach }))
  })

  it('limits the rate of registrations, and leaves sign-in its own allowance', async () => {
    const { url, close } = await serveOauth(scratchTeammate().context, { rate: 2 })
    const statuses = []
    for (let count = 0; count < 3; count++) statuses.push((await plainClient(`${url}/mcp`)).registered.status)
    statuses.push((await fetch(`${url}/sign-in`).finally(close)).status)
    expect(statuses).to.eql([201, 201, 429, 200])
  })
})
