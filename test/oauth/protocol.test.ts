import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { knosHome } from '../../src/machine'
import { findClient, keepClient } from '../../src/remote/authenticators/oauth/clients'
import { connectionsOf } from '../../src/remote/authenticators/oauth/connections'
import { withOauth } from '../../src/remote/authenticators/oauth/database'
import { OAUTH_LIMITS } from '../../src/remote/authenticators/oauth/limits'
import { sha256 } from '../../src/text/sha256'
import { randomAddress } from '../support/chain'
import { type Approve, CALLBACK, oauthAt, plainClient } from '../support/oauth'
import { type ScratchMachine, scratchMachine } from '../support/scratch'

const ISSUER = 'https://owner.example'
const [server, ada, team, otherTeam] = [1, 2, 3, 4].map(randomAddress)
const [MCP, TEAM_MCP] = [`${ISSUER}/mcp`, `${ISSUER}/teams/${team}/mcp`]

describe('OAuth', () => {
  let machine: ScratchMachine
  let oauth: ReturnType<typeof oauthAt>
  let client: Awaited<ReturnType<typeof plainClient>>
  let byAda: Approve
  const register = (metadata: object = {}, resource = MCP) => plainClient(resource, metadata, oauth.send)
  const whoIs = async (token: string, url = MCP, at = oauth) =>
    (await at.authenticate(new Request(url, { headers: { authorization: `Bearer ${token}` } })))?.address

  beforeEach(async () => {
    machine = scratchMachine()
    oauth = oauthAt(machine, ISSUER, server, [team, otherTeam])
    byAda = oauth.approveAs(ada)
    client = await register()
  })

  describe('registration', () => {
    it('takes only redirects that are HTTPS or on loopback', async () => {
      for (const uri of ['http://localhost:3118/callback', 'http://[::1]/cb', 'https://a.example/cb?x=1'])
        expect((await register({ redirect_uris: [uri] })).registered.status, uri).to.equal(201)
      const unsafe = [
        'http://agent.example/cb',
        'javascript:alert(1)',
        'app://cb',
        `${CALLBACK}#`,
        'https://claude.ai@evil.example/',
        'http://localhost.evil.example/',
        '/cb',
      ]
      for (const uri of unsafe)
        expect((await register({ redirect_uris: [CALLBACK, uri] })).registered, uri).to.include({
          status: 400,
          error: 'invalid_redirect_uri',
        })
    })

    it('refuses metadata that is missing, of another kind or too long', async () => {
      const lists = [undefined, [], CALLBACK, Array(11).fill(CALLBACK), [CALLBACK + 'x'.repeat(500)]]
      for (const metadata of [
        ...lists.map((redirect_uris) => ({ redirect_uris })),
        { client_name: 7 },
        { token_endpoint_auth_method: 'private_key_jwt' },
      ])
        expect((await register(metadata)).registered).to.include({
          status: 400,
          error: 'invalid_client_metadata',
        })
    })

    it('keeps a name from driving a terminal or imitating a host', async () => {
      const nameFor = async (client_name: unknown) => (await register({ client_name })).registered.client_name
      expect(await nameFor('\x1b[2JClaude\u202e\n（claude.ai）"\u200b\ud800')).to.equal('Claude claude.ai')
      expect(await nameFor('x'.repeat(5000))).to.have.length.at.most(OAUTH_LIMITS.nameCharacters)
      expect(await nameFor(null)).to.equal('An unnamed client')
    })

    it('drops the oldest in a flood, but none that was ever approved', async () => {
      const [idle, revoked] = [await register(), await register()]
      const { refresh_token } = await client.connect(byAda)
      await revoked.revoke((await revoked.connect(byAda)).access_token)
      const kept = withOauth(machine, (database) =>
        database.write(() => {
          for (let count = 0; count < OAUTH_LIMITS.idleClients + 5; count++)
            keepClient(database, { id: `flood ${count}`, name: 'x', redirects: [], secretHash: null }, false)
          return database.value('SELECT count(*) FROM clients')
        }),
      )
      expect(kept).to.equal(OAUTH_LIMITS.idleClients + 2)
      expect(findClient(machine, revoked.registered.client_id)).to.include({ name: 'Claude' })
      expect((await client.refresh(refresh_token)).status).to.equal(200)
      expect(await idle.refresh('x')).to.include({ status: 401, error: 'invalid_client' })
    })
  })

  describe('the consent page', () => {
    it("shows the client's name and host as text, and cannot be framed", async () => {
      const { html, response, code } = await (await register({ client_name: '<b>Claude</b>' })).authorize()
      expect(html).to.include('&lt;b&gt;Claude&lt;/b&gt;').and.include('<dd>agent.example</dd>')
      expect(code).to.match(/^[A-Z]{4}-[A-Z]{4}-[A-Z]{4}$/)
      expect(response.headers.get('content-security-policy')).to.include("frame-ancestors 'none'")
    })

    it('sends the browser back with the state and the issuer, and keeps the query that was registered', async () => {
      const { code, wait } = await (await register({ redirect_uris: [`${CALLBACK}?app=1`] })).authorize()
      const waiting = wait()
      byAda(code)
      const back = new URL((await waiting).redirect)
      expect(back.origin + back.pathname).to.equal(CALLBACK)
      expect(Object.fromEntries(back.searchParams)).to.include({ app: '1', state: 'a b&c', iss: ISSUER })
    })

    it('gives each visit of one link its own code, so a link that is sent on tells its sender nothing', async () => {
      const [senders, readers] = [await client.authorize(), await client.authorize()]
      byAda(readers.code)
      expect(oauth.requests.waiting(senders.code)).not.to.have.property('approval')
      const byCode = await oauth.send(`${ISSUER}/oauth/wait`, { method: 'POST', body: readers.code })
      expect(await byCode.json()).to.eql({ status: 'ended' })
    })

    it('refuses a wrong redirect, and does not lead there', async () => {
      const wrong = [
        'https://evil.example/callback',
        `${CALLBACK}/`,
        `${CALLBACK}?a=1`,
        `${CALLBACK}/../x`,
        'https://agent.example:8443/callback',
        'http://agent.example/callback',
      ]
      for (const redirect_uri of wrong) {
        const { response, html, code } = await client.authorize({ redirect_uri })
        expect([response.status, response.headers.get('location'), code]).to.eql([400, null, undefined])
        expect(html).not.to.include('href')
      }
    })

    it('lets a redirect on loopback change its port, and nothing else', async () => {
      const native = await register({ redirect_uris: ['http://127.0.0.1/callback'] })
      const statusOf = async (redirect_uri: string) =>
        (await native.authorize({ redirect_uri })).response.status
      expect(await statusOf('http://127.0.0.1:4312/callback')).to.equal(200)
      for (const uri of [
        'http://127.0.0.1:4312/other',
        'http://127.0.0.2:4312/callback',
        'http://127.0.0.1:1@evil.example/callback',
      ])
        expect(await statusOf(uri), uri).to.equal(400)
    })

    it('refuses a request without S256, or for a resource that is not here, with a link back', async () => {
      const faults = [
        ['invalid_request', { code_challenge: undefined }],
        ['invalid_request', { code_challenge_method: 'plain' }],
        ['invalid_request', { code_challenge_method: undefined }],
        ['unsupported_response_type', { response_type: 'token' }],
        ['invalid_target', { resource: 'https://other.example/mcp' }],
        ['invalid_target', { resource: `${ISSUER}/shares` }],
        ['invalid_target', { resource: `${ISSUER}/teams/${randomAddress()}/mcp` }],
      ] as const
      for (const [error, changes] of faults) {
        const { response, html } = await client.authorize(changes)
        expect(response.status).to.equal(400)
        expect(html).to.include(`href="${CALLBACK}?error=${error}&`)
      }
    })

    it('lets a code lapse', async () => {
      const { code, wait } = await client.authorize()
      expect(oauth.requests.waiting(code)).to.include({ code })
      machine.advance(OAUTH_LIMITS.requestMs)
      expect([oauth.requests.waiting(code), await wait()]).to.eql([undefined, { status: 'ended' }])
    })

    it('keeps only so many waiting, and drops none that is approved', async () => {
      const approved = await client.codeFrom(byAda)
      const oldest = oauth.requests.waiting((await client.authorize()).code)
      for (let count = 1; count < OAUTH_LIMITS.pendingRequests; count++)
        oauth.requests.open({ ...oldest, code: `flood ${count}` })
      expect(oauth.requests.waiting(oldest.code)).to.equal(undefined)
      expect(oauth.requests.waiting('flood 1')).to.include({ code: 'flood 1' })
      expect((await client.trade(approved)).status).to.equal(200)
    })
  })

  describe('an authorization code', () => {
    const faults = {
      'a wrong verifier': ['invalid_grant', { code_verifier: 'x'.repeat(43) }],
      'a wrong redirect': ['invalid_grant', { redirect_uri: `${CALLBACK}2` }],
      'another resource': ['invalid_target', { resource: TEAM_MCP }],
    } as const
    for (const [fault, [error, changes]] of Object.entries(faults))
      it(`is refused with ${fault}, and is spent by that`, async () => {
        const code = await client.codeFrom(byAda)
        expect(await client.trade(code, changes)).to.include({ status: 400, error })
        expect(await client.trade(code)).to.include({ error: 'invalid_grant' })
      })

    it('is refused with no verifier, from another client, and late', async () => {
      const tradeWith = async (changes: Record<string, string>) =>
        (await client.trade(await client.codeFrom(byAda), changes)).error
      expect(await tradeWith({ code_verifier: undefined })).to.equal('invalid_request')
      expect(await tradeWith({ client_id: (await register()).registered.client_id })).to.equal(
        'invalid_grant',
      )
      const code = await client.codeFrom(byAda)
      machine.advance(OAUTH_LIMITS.codeMs)
      expect(await client.trade(code)).to.include({ error: 'invalid_grant' })
    })

    it('is refused a second time, which ends the tokens that it gave', async () => {
      const code = await client.codeFrom(byAda)
      const { access_token } = await client.trade(code)
      expect(await whoIs(access_token)).to.equal(ada)
      expect(await client.trade(code)).to.include({ status: 400, error: 'invalid_grant' })
      expect(await whoIs(access_token)).to.equal(undefined)
    })

    it("needs the client's secret if it has one, in the form or the header", async () => {
      const confidential = await register({ token_endpoint_auth_method: undefined })
      const { client_id, client_secret } = confidential.registered
      const code = await confidential.codeFrom(byAda)
      for (const wrong of [undefined, 'x', sha256(client_secret)])
        expect(await confidential.trade(code, { client_secret: wrong })).to.include({
          status: 401,
          error: 'invalid_client',
        })
      const authorization = `Basic ${btoa(`${client_id}:${client_secret}`)}`
      const { refresh_token } = await confidential.trade(
        code,
        { client_id: undefined, client_secret: undefined },
        { authorization },
      )
      expect((await confidential.refresh(refresh_token)).status).to.equal(200)
    })

    it('is the only way to a first token', async () => {
      expect(await client.trade('x', { grant_type: 'client_credentials' })).to.include({
        error: 'unsupported_grant_type',
      })
      for (const body of ['{}', new URLSearchParams('grant_type=a&grant_type=b')])
        expect(await (await oauth.send(`${ISSUER}/oauth/token`, { method: 'POST', body })).json()).to.include(
          { error: 'invalid_request' },
        )
    })
  })

  describe('a refresh token', () => {
    it('replaces both tokens', async () => {
      const first = await client.connect(byAda)
      const second = await client.refresh(first.refresh_token)
      expect(second.refresh_token).not.to.equal(first.refresh_token)
      expect([await whoIs(first.access_token), await whoIs(second.access_token)]).to.eql([undefined, ada])
      expect(await whoIs(second.refresh_token)).to.equal(undefined)
    })

    it('is refused when reused, however old, which ends the newest tokens too', async () => {
      const first = await client.connect(byAda)
      const third = await client.refresh((await client.refresh(first.refresh_token)).refresh_token)
      expect(await whoIs(third.access_token)).to.equal(ada)
      expect(await client.refresh(first.refresh_token)).to.include({ status: 400, error: 'invalid_grant' })
      expect(await whoIs(third.access_token)).to.equal(undefined)
      expect(await client.refresh(third.refresh_token)).to.include({ error: 'invalid_grant' })
    })

    it('is of no use to another client, or for another resource, and neither spends it', async () => {
      const { refresh_token, access_token } = await client.connect(byAda)
      expect(await (await register()).refresh(refresh_token)).to.include({ error: 'invalid_grant' })
      expect(await client.refresh(refresh_token, { resource: TEAM_MCP })).to.include({
        error: 'invalid_target',
      })
      expect(await client.refresh(access_token)).to.include({ error: 'invalid_grant' })
      expect((await client.refresh(refresh_token, { resource: undefined })).status).to.equal(200)
    })

    it('outlasts the access token, until it is left unused', async () => {
      const first = await client.connect(byAda)
      machine.advance(OAUTH_LIMITS.accessMs + 1)
      expect(await whoIs(first.access_token)).to.equal(undefined)
      const second = await client.refresh(first.refresh_token)
      expect(await whoIs(second.access_token)).to.equal(ada)
      machine.advance(OAUTH_LIMITS.idleMs + 1)
      expect(connectionsOf(machine, null)).to.eql([])
      expect(await client.refresh(second.refresh_token)).to.include({ error: 'invalid_grant' })
    })
  })

  describe('an access token', () => {
    it('is for one resource, however its address is spelled', async () => {
      const lower = TEAM_MCP.toLowerCase()
      const { access_token } = await (await register({}, `${lower}/`)).connect(byAda)
      const urls = [TEAM_MCP, lower, MCP, `${ISSUER}/teams/${otherTeam}/mcp`, `${ISSUER}/teams/${team}/read`]
      expect(await Promise.all(urls.map((url) => whoIs(access_token, url)))).to.eql([
        ada,
        ada,
        undefined,
        undefined,
        undefined,
      ])
    })

    it('is for one server: not for another machine, URL or wallet', async () => {
      const { access_token, refresh_token } = await client.connect(byAda)
      expect(await whoIs(access_token, MCP, oauthAt(machine, ISSUER, server))).to.equal(ada)
      const others = [
        oauthAt(scratchMachine(), ISSUER, server),
        oauthAt(machine, 'https://other.example', server),
        oauthAt(machine, ISSUER, randomAddress()),
      ]
      const body = new URLSearchParams({
        grant_type: 'refresh_token',
        refresh_token,
        client_id: client.registered.client_id,
      })
      for (const other of others) {
        expect(await whoIs(access_token, MCP, other)).to.equal(undefined)
        expect((await other.send(`${ISSUER}/oauth/token`, { method: 'POST', body })).ok).to.equal(false)
      }
    })

    it('is ended by its own client with either token, and by no other', async () => {
      for (const kind of ['access_token', 'refresh_token']) {
        const tokens = await client.connect(byAda)
        expect((await (await register()).revoke(tokens[kind])).status).to.equal(200)
        expect(await whoIs(tokens.access_token)).to.equal(ada)
        await client.revoke(tokens[kind])
        expect(await whoIs(tokens.access_token)).to.equal(undefined)
      }
    })

    it('is on the disk only as a hash, like every other secret', async () => {
      const confidential = await register({ token_endpoint_auth_method: 'client_secret_post' })
      const code = await confidential.codeFrom(byAda)
      const { access_token, refresh_token } = await confidential.trade(code)
      const home = knosHome(machine)
      const disk = readdirSync(home)
        .map((file) => readFileSync(join(home, file), 'latin1'))
        .join()
      expect(disk).to.include(sha256(access_token))
      for (const secret of [
        code,
        access_token,
        ...refresh_token.split('.'),
        confidential.registered.client_secret,
      ])
        expect(disk).not.to.include(secret.slice(-20))
    })

    it("is dropped when its address has too many newer ones, and nobody else's is", async () => {
      const [adas, bobs] = [await client.connect(byAda), await client.connect(oauth.approveAs(team))]
      for (let count = 0; count < OAUTH_LIMITS.connectionsPerAddress; count++) await client.connect(byAda)
      expect(connectionsOf(machine, ada)).to.have.length(OAUTH_LIMITS.connectionsPerAddress)
      expect([await whoIs(adas.access_token), await whoIs(bobs.access_token)]).to.eql([undefined, team])
    })
  })
})
