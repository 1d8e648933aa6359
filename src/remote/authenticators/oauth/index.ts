import { InvalidClientError, OAuthError } from '@modelcontextprotocol/sdk/server/auth/errors.js'
import { type Authenticator, bearerOf, type OpenRoute, type Proven, uncached } from '../authenticator'
import { authorize, awaitApproval } from './authorize'
import { registerClient } from './clients'
import { identify } from './connections'
import { challengeFor, discoveryRoutes } from './discovery'
import { resourceAt } from './resources'
import { OAUTH_PATHS, type OauthSite } from './site'
import { issueTokens, revokeToken } from './token'

/**
 * Returns the authenticator for clients that cannot sign: OAuth 2.1, as MCP's authorization spec has it. A token
 * proves the address that approved it, at its one resource and on no other path.
 */
export function oauthAuthenticator(site: OauthSite): Authenticator {
  const { machine, issuer } = site
  return {
    routes: [
      ...discoveryRoutes(issuer),
      endpoint(OAUTH_PATHS.register, 201, async (request) =>
        registerClient(machine, await request.json().catch(() => undefined)),
      ),
      { method: 'GET', path: OAUTH_PATHS.authorize, respond: async (request) => authorize(site, request) },
      { method: 'POST', path: OAUTH_PATHS.wait, respond: (request) => awaitApproval(site, request) },
      endpoint(OAUTH_PATHS.token, 200, (request) => issueTokens(site, request)),
      endpoint(OAUTH_PATHS.revoke, 200, (request) => revokeToken(site, request).then(() => ({}))),
    ],
    async authenticate(request): Promise<Proven | undefined> {
      const resource = resourceAt(issuer, new URL(request.url).pathname)
      return resource && identify(site, bearerOf(request), resource.url)
    },
    advice: 'An MCP client may connect by OAuth instead, at a URL that `knos serve` printed.',
    challenge: (request) => challengeFor(issuer, request),
  }
}

/** Returns a route that answers in JSON, and refuses in OAuth's own form. */
function endpoint(path: string, status: number, answer: (request: Request) => Promise<object>): OpenRoute {
  const respond = async (request: Request): Promise<Response> => {
    try {
      return uncached(await answer(request), status)
    } catch (error) {
      if (!(error instanceof OAuthError)) throw error
      const refusal = uncached(error.toResponseObject(), error instanceof InvalidClientError ? 401 : 400)
      if (refusal.status === 401) refusal.headers.set('www-authenticate', 'Basic realm="knos"')
      return refusal
    }
  }
  return { method: 'POST', path, respond }
}
