import {
  InvalidClientError,
  InvalidRequestError,
  InvalidTargetError,
  OAuthError,
  UnsupportedResponseTypeError,
} from '@modelcontextprotocol/sdk/server/auth/errors.js'
import { PATHS } from '../../protocol'
import { uncached } from '../authenticator'
import { findClient } from './clients'
import { newCode } from './codes'
import { consentPage, refusalPage } from './consent-page'
import { OAUTH_LIMITS } from './limits'
import { required, withoutRepeats } from './parameters'
import { isRegistered, responseUrl } from './redirects'
import type { Asked } from './requests'
import { resourceNamed } from './resources'
import type { OauthSite } from './site'

type Sender = Pick<Asked, 'client' | 'redirect' | 'state'>

/**
 * The authorization endpoint: shows the code to approve. Anyone can register a redirect, so a refusal is a page
 * with a link, and only an approval sends the browser on by itself.
 */
export function authorize(site: OauthSite, request: Request): Promise<Response> {
  const { issuer, requests } = site
  let sender: Sender | undefined
  try {
    const query = withoutRepeats(new URL(request.url).searchParams)
    sender = senderOf(site, query)
    const pending = requests.open({ ...sender, ...termsOf(site, query) })
    return consentPage(pending, responseUrl(issuer, sender, { error: 'access_denied' }))
  } catch (error) {
    if (!(error instanceof OAuthError)) throw error
    const fields = { error: error.errorCode, error_description: error.message }
    return refusalPage(error.message, sender && responseUrl(issuer, sender, fields))
  }
}

/** Tells the consent page where to go, once its code is approved. The request's body is its ticket. */
export async function awaitApproval({ issuer, requests }: OauthSite, request: Request): Promise<Response> {
  const pending = await requests.watch(await request.text())
  if (!pending) return uncached({ status: 'ended' })
  if (!pending.approval) return uncached({ status: 'waiting' })
  const code = pending.approval.authorizationCode
  return uncached({ status: 'approved', redirect: responseUrl(issuer, pending, { code }) })
}

function senderOf({ machine }: OauthSite, query: URLSearchParams): Sender {
  const client = findClient(machine, required(query, 'client_id'))
  if (!client)
    throw new InvalidClientError(
      'This client is not registered here. Remove the connector, and add it again.',
    )
  const [only, another] = client.redirects
  const redirect = query.get('redirect_uri') || (another ? undefined : only)
  if (
    !redirect ||
    redirect.length > OAUTH_LIMITS.redirectCharacters ||
    !isRegistered(redirect, client.redirects)
  )
    throw new InvalidRequestError('The redirect_uri is not one that this client registered.')
  const state = query.get('state')
  if (state && state.length > OAUTH_LIMITS.stateCharacters)
    throw new InvalidRequestError('The state is too long.')
  return { client, redirect, state }
}

function termsOf({ issuer, server, isHubOf }: OauthSite, query: URLSearchParams): Omit<Asked, keyof Sender> {
  if (required(query, 'response_type') !== 'code')
    throw new UnsupportedResponseTypeError('The response_type must be code.')
  const challenge = query.get('code_challenge') ?? ''
  if (query.get('code_challenge_method') !== 'S256' || !/^[\w-]{43}$/.test(challenge))
    throw new InvalidRequestError('PKCE is required, with the method S256.')
  // Clients from before June 2025 name no resource.
  const resource = resourceNamed(issuer, query.get('resource') || issuer + PATHS.mcp)
  if (!resource || (resource.team && !isHubOf(resource.team)))
    throw new InvalidTargetError('This server has no such resource. Use a URL that knos serve printed.')
  return { challenge, resource, code: newCode(resource.team ?? server) }
}
