import { createHash } from 'node:crypto'
import {
  InvalidGrantError,
  InvalidRequestError,
  InvalidTargetError,
  UnsupportedGrantTypeError,
} from '@modelcontextprotocol/sdk/server/auth/errors.js'
import type { OAuthTokens } from '@modelcontextprotocol/sdk/shared/auth.js'
import { type Client, clientBehind } from './clients'
import { connect, endBySecret, refresh } from './connections'
import { required, withoutRepeats } from './parameters'
import { resourceNamed } from './resources'
import type { OauthSite } from './site'

const VERIFIER = /^[\w.~-]{43,128}$/

/** The token endpoint: trades an authorization code or a refresh token for new tokens. */
export async function issueTokens(site: OauthSite, request: Request): Promise<OAuthTokens> {
  const form = await formOf(request)
  const grant = required(form, 'grant_type')
  const client = clientBehind(site.machine, request, form)
  if (grant === 'authorization_code') return fromCode(site, client, form)
  if (grant === 'refresh_token') return fromRefreshToken(site, client, form)
  throw new UnsupportedGrantTypeError('Use authorization_code or refresh_token.')
}

/** The revocation endpoint (RFC 7009). Either token ends the whole connection, and an unknown one is no error. */
export async function revokeToken({ machine }: OauthSite, request: Request): Promise<void> {
  const form = await formOf(request)
  const token = required(form, 'token')
  endBySecret(machine, clientBehind(machine, request, form).id, token)
}

/** Any attempt spends the code, so a verifier cannot be guessed at. */
function fromCode(site: OauthSite, client: Client, form: URLSearchParams): OAuthTokens {
  const [code, verifier] = [required(form, 'code'), required(form, 'code_verifier')]
  const request = site.requests.redeem(code)
  if (!request) {
    endBySecret(site.machine, client.id, code)
    throw new InvalidGrantError('The code is used, old or unknown.')
  }
  if (request.client.id !== client.id) throw new InvalidGrantError('The code is for another client.')
  if ((form.get('redirect_uri') || request.redirect) !== request.redirect)
    throw new InvalidGrantError('The code was sent to another redirect_uri.')
  if (
    !VERIFIER.test(verifier) ||
    createHash('sha256').update(verifier).digest('base64url') !== request.challenge
  )
    throw new InvalidGrantError('The code_verifier does not match.')
  requireSameResource(site, form, request.resource.url)
  return connect(site, request)
}

function fromRefreshToken(site: OauthSite, client: Client, form: URLSearchParams): OAuthTokens {
  const tokens = refresh(site, required(form, 'refresh_token'), ({ clientId, resource }) => {
    if (clientId !== client.id || !resourceNamed(site.issuer, resource)) return false
    requireSameResource(site, form, resource)
    return true
  })
  if (tokens) return tokens
  throw new InvalidGrantError('The refresh token is used, old, revoked or unknown.')
}

function requireSameResource({ issuer }: OauthSite, form: URLSearchParams, approved: string): void {
  if (resourceNamed(issuer, form.get('resource') || approved)?.url !== approved)
    throw new InvalidTargetError('That is not the resource that was approved.')
}

async function formOf(request: Request): Promise<URLSearchParams> {
  if (!/^application\/x-www-form-urlencoded\b/i.test(request.headers.get('content-type') ?? ''))
    throw new InvalidRequestError('Send a form, as application/x-www-form-urlencoded.')
  return withoutRepeats(new URLSearchParams(await request.text()))
}
