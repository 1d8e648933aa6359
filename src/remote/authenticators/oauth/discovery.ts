import type { OAuthMetadata, OAuthProtectedResourceMetadata } from '@modelcontextprotocol/sdk/shared/auth.js'
import { PATHS } from '../../protocol'
import { bearerOf, type OpenRoute, uncached } from '../authenticator'
import { CLIENT_AUTH_METHODS, GRANT_TYPES } from './clients'
import { resourceAt, teamMcpPath } from './resources'
import { OAUTH_PATHS, SCOPE } from './site'

const SERVER_METADATA = '/.well-known/oauth-authorization-server'
const RESOURCE_METADATA = '/.well-known/oauth-protected-resource'

/** Returns the documents from which a client learns the rest: RFC 9728 for each resource, and RFC 8414. */
export function discoveryRoutes(issuer: string): OpenRoute[] {
  const server: OAuthMetadata = {
    issuer,
    authorization_endpoint: issuer + OAUTH_PATHS.authorize,
    token_endpoint: issuer + OAUTH_PATHS.token,
    registration_endpoint: issuer + OAUTH_PATHS.register,
    revocation_endpoint: issuer + OAUTH_PATHS.revoke,
    scopes_supported: [SCOPE],
    response_types_supported: ['code'],
    response_modes_supported: ['query'],
    grant_types_supported: GRANT_TYPES,
    code_challenge_methods_supported: ['S256'],
    token_endpoint_auth_methods_supported: [...CLIENT_AUTH_METHODS],
    revocation_endpoint_auth_methods_supported: [...CLIENT_AUTH_METHODS],
    authorization_response_iss_parameter_supported: true,
  }
  const describeResource = async ({ url }: Request): Promise<Response> => {
    // As the client spelled it, since it compares the two.
    const path = new URL(url).pathname.slice(RESOURCE_METADATA.length) || PATHS.mcp
    if (!resourceAt(issuer, path)) return uncached({ error: 'invalid_target' }, 404)
    return uncached({
      resource: issuer + path,
      resource_name: 'knos',
      authorization_servers: [issuer],
      scopes_supported: [SCOPE],
      bearer_methods_supported: ['header'],
    } satisfies OAuthProtectedResourceMetadata)
  }
  return [
    { method: 'GET', path: SERVER_METADATA, respond: async () => uncached(server) },
    ...['', PATHS.mcp, teamMcpPath(':team')].map(
      (path): OpenRoute => ({ method: 'GET', path: RESOURCE_METADATA + path, respond: describeResource }),
    ),
  ]
}

/** Returns the header that leads a client from a resource to those documents. */
export function challengeFor(issuer: string, request: Request): string | undefined {
  const { pathname } = new URL(request.url)
  if (!resourceAt(issuer, pathname)) return undefined
  const fault = bearerOf(request) && 'error="invalid_token", '
  return `Bearer ${fault}resource_metadata="${issuer}${RESOURCE_METADATA}${pathname}", scope="${SCOPE}"`
}
