import { type ChildProcess, execFileSync } from 'node:child_process'
import { createHash, randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { globalAgent } from 'node:https'
import { join } from 'node:path'
import type { OAuthClientProvider } from '@modelcontextprotocol/sdk/client/auth.js'
import { UnauthorizedError } from '@modelcontextprotocol/sdk/client/auth.js'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import type { OAuthClientInformationMixed, OAuthTokens } from '@modelcontextprotocol/sdk/shared/auth.js'
import { expect } from 'chai'
import { Hono } from 'hono'
import type { Context } from '../../src/access/context'
import { approveClient } from '../../src/actions/oauth/approve-client'
import type { Machine } from '../../src/machine'
import { oauthAuthenticator } from '../../src/remote/authenticators/oauth'
import { createRequests } from '../../src/remote/authenticators/oauth/requests'
import { exchange } from '../../src/remote/transports/exchange'
import { type ServeOptions, serve } from '../../src/server/serve'
import { knosJson } from './cli'
import { startLoopbackServer } from './loopback-server'
import { agentOn } from './mcp'
import { scratchDir } from './scratch'
import { ledgerProject, startServe } from './sharing'

type Hex = `0x${string}`
type Fields = Record<string, string | undefined>
export type Send = (url: string | URL, init?: RequestInit) => Promise<Response>
export type Approve = (code: string) => unknown

/** Never dialled: tests read the redirect, and do not follow it. */
export const CALLBACK = 'https://agent.example/callback'

/** A kept connection could be one that a server in this same, busy process has just closed. */
const fetchAfresh: Send = (url, init = {}) =>
  fetch(url, { ...init, headers: [...new Headers(init.headers), ['connection', 'close']] })

export const approvedBy =
  (context: Context): Approve =>
  (code) =>
    approveClient(context, { code, yes: true })

/** A public URL has to be known before the server starts. */
export async function freePort() {
  const { url, stop } = await startLoopbackServer(() => ({}))
  stop()
  return Number(new URL(url).port)
}

/** Starts `serve --oauth` in this process, on loopback. */
export async function serveOauth(context: Context, options: ServeOptions = {}) {
  const port = options.port ?? (await freePort())
  return serve(context, {
    oauth: true,
    rate: 100_000,
    publicUrl: `http://127.0.0.1:${port}`,
    ...options,
    port,
  })
}

/** Starts the built `knos serve --oauth` on HTTPS, for an owner who shares `docs` with themselves. A program trusts it with `env`. */
export async function startOwnHttpsServe() {
  const [cert, key] = ['cert.pem', 'key.pem'].map((name) => join(scratchDir(), name))
  const subject = ['-subj', '/CN=knos', '-addext', 'subjectAltName=IP:127.0.0.1']
  const leaf = ['-addext', 'basicConstraints=critical,CA:FALSE']
  const newKey = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1', '-nodes', '-keyout', key]
  execFileSync('openssl', ['req', '-x509', ...newKey, ...subject, ...leaf, '-out', cert], { stdio: 'ignore' })
  const env = { NODE_EXTRA_CA_CERTS: cert }
  const { place } = ledgerProject(env)
  const port = String(await freePort())
  const reach = ['--port', port, '--public-url', `https://127.0.0.1:${port}`]
  const serving = await startServe(place, '--oauth', ...reach, '--tls-cert', cert, '--tls-key', key)
  await knosJson(place, 'share', 'docs', '--with', 'myself')
  globalAgent.options.ca = readFileSync(cert)
  const send: Send = (url, init = {}) => {
    const { headers } = new Request(url, init)
    return exchange(url, { ...init, headers })
  }
  const approve: Approve = (code) => knosJson(place, 'approve', code, '--yes')
  return { ...serving, place, env, send, approve }
}

/** Follows a program that prints a link, and then waits for the browser. */
export function untilPrinted(child: ChildProcess) {
  let output = ''
  const streams = [child.stdout, child.stderr]
  for (const stream of streams)
    stream.on('data', (text) => {
      output += text
    })
  const ended = once(child, 'close').then(([code]) => ({ code, output }))
  const printed = (pattern: RegExp) =>
    new Promise<string>((resolve, reject) => {
      for (const stream of streams)
        stream.on('data', () => pattern.test(output) && resolve(pattern.exec(output)[0]))
      ended.then(() => reject(new Error(output)))
    })
  return { ended, printed }
}

/** The authenticator alone, with a `send` that reaches it through no socket. */
export function oauthAt(machine: Machine, issuer: string, server: Hex, teams: Hex[] = []) {
  const requests = createRequests(machine.now)
  const site = { machine, issuer, server, requests, isHubOf: (team: Hex) => teams.includes(team) }
  const authenticator = oauthAuthenticator(site)
  const app = new Hono()
  for (const { method, path, respond } of authenticator.routes)
    app.on(method, path, ({ req }) => respond(req.raw))
  const send: Send = async (url, init) => app.request(url, init)
  const approveAs =
    (address: Hex): Approve =>
    (code) =>
      requests.approve(requests.waiting(code), { address })
  return { ...authenticator, requests, send, approveAs }
}

const formOf = (fields: Fields) =>
  new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== undefined))

/** Opens a consent page, and does what its script would. */
export async function openConsent(url: string | URL, send: Send = fetchAfresh) {
  const response = await send(url, { redirect: 'manual' })
  const html = await response.text()
  const ticket = /data-ticket="([^"]+)"/.exec(html)?.[1]
  const wait = async () => (await send(new URL('/oauth/wait', url), { method: 'POST', body: ticket })).json()
  return { response, html, wait, code: /knos approve ([A-Z-]{14})/.exec(html)?.[1] }
}

/** A registered client whose every step can be taken alone, and with any field changed. */
export async function plainClient(resource: string, metadata: object = {}, send: Send = fetchAfresh) {
  const { origin } = new URL(resource)
  const post = async (path: string, body: string | URLSearchParams, headers = {}) => {
    const response = await send(`${origin}/oauth/${path}`, { method: 'POST', body, headers })
    return { status: response.status, ...(await response.json()) }
  }
  const registered = await post(
    'register',
    JSON.stringify({
      client_name: 'Claude',
      redirect_uris: [CALLBACK],
      token_endpoint_auth_method: 'none',
      ...metadata,
    }),
  )
  const { client_id, client_secret, redirect_uris: [redirect_uri] = [] } = registered
  const code_verifier = randomBytes(32).toString('base64url')
  const code_challenge = createHash('sha256').update(code_verifier).digest('base64url')
  const linkWith = (changes: Fields = {}) => {
    const query = { response_type: 'code', client_id, redirect_uri, resource, state: 'a b&c', code_challenge }
    return `${origin}/oauth/authorize?${formOf({ ...query, code_challenge_method: 'S256', ...changes })}`
  }
  const authorize = (changes: Fields = {}) => openConsent(linkWith(changes), send)
  const codeFrom = async (approve: Approve, changes: Fields = {}) => {
    const { code, wait } = await authorize(changes)
    await approve(code)
    return new URL((await wait()).redirect).searchParams.get('code')
  }
  const token = (fields: Fields, headers = {}) =>
    post('token', formOf({ client_id, client_secret, resource, ...fields }), headers)
  const trade = (code: string, changes: Fields = {}, headers = {}) =>
    token({ grant_type: 'authorization_code', code, code_verifier, redirect_uri, ...changes }, headers)
  return {
    registered,
    linkWith,
    authorize,
    codeFrom,
    trade,
    connect: async (approve: Approve) => trade(await codeFrom(approve)),
    refresh: (refresh_token: string, changes: Fields = {}) =>
      token({ grant_type: 'refresh_token', refresh_token, ...changes }),
    revoke: (token: string) => post('revoke', formOf({ client_id, client_secret, token })),
  }
}

type SdkOptions = { name?: string; redirect?: string; send?: Send }

/** The MCP SDK's own client, after its own OAuth flow. `consent` is the browser: it returns where it was sent. */
export async function sdkClient(
  resource: string,
  consent: (url: URL) => Promise<string>,
  options: SdkOptions = {},
) {
  const { name = 'Claude', redirect = CALLBACK, send = fetchAfresh } = options
  const kept: { client?: OAuthClientInformationMixed; tokens?: OAuthTokens; verifier?: string; url?: URL } =
    {}
  const keep = (more: typeof kept) => void Object.assign(kept, more)
  const authProvider: OAuthClientProvider = {
    redirectUrl: redirect,
    clientMetadata: { client_name: name, redirect_uris: [redirect] },
    clientInformation: () => kept.client,
    saveClientInformation: (client) => keep({ client }),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => keep({ tokens }),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => keep({ verifier }),
    redirectToAuthorization: (url) => keep({ url }),
  }
  const transport = () => new StreamableHTTPClientTransport(new URL(resource), { authProvider, fetch: send })
  const [first, client] = [transport(), new Client({ name, version: '1' })]
  expect(await client.connect(first).catch((error) => error)).to.be.instanceOf(UnauthorizedError)
  await first.finishAuth(new URL(await consent(kept.url)).searchParams.get('code'))
  await client.connect(transport())
  return { ...agentOn(client), kept }
}

/** The same with no browser, approved by this person. */
export function browserAgent(resource: string, person: Context, options: SdkOptions = {}) {
  const consent = async (url: URL) => {
    const { code, wait } = await openConsent(url)
    const [{ redirect }] = await Promise.all([wait(), approvedBy(person)(code)])
    return redirect
  }
  return sdkClient(resource, consent, options)
}

/** Sends a ping with a token, and returns the HTTP status. */
export async function statusWith(token: string, url: string, method = 'POST') {
  const response = await fetchAfresh(url, {
    method,
    headers: {
      authorization: `Bearer ${token}`,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    },
    body: method === 'POST' ? JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'ping' }) : undefined,
  })
  await response.arrayBuffer()
  return response.status
}
