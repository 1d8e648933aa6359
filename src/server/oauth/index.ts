import { Hono } from 'hono'
import type { Admitted } from '../../access/admit'
import { KnosError } from '../../errors'
import { hubOf } from '../../hub/hub'
import type { Authenticator } from '../../remote/authenticators/authenticator'
import { oauthAuthenticator } from '../../remote/authenticators/oauth'
import { keepIssuer } from '../../remote/authenticators/oauth/database'
import { createRequests } from '../../remote/authenticators/oauth/requests'
import { teamMcpPath } from '../../remote/authenticators/oauth/resources'
import type { OauthSite } from '../../remote/authenticators/oauth/site'
import { PATHS } from '../../remote/protocol'
import type { Signer } from '../../sharing/own-wallet'
import { isLoopback } from '../../text/loopback'
import { parseOrigin } from '../../text/origin'
import type { HostedTeam } from '../host-teams'
import type { TeammateEnv } from '../teammate-env'
import { approvalRoutes } from './approval-routes'
import { clientRoutes } from './client-routes'

/** What to give a browser agent: the URL of a team's memory, or with no team, of the owner's shares. */
export type Connector = { team: string | null; url: string }

/** All that `--oauth` adds to a server. */
export type Oauth = {
  authenticator: Authenticator
  /** Those that need a proven address. */
  routes: Hono<TeammateEnv>
  /** Notes that the server is up, and returns its URLs. */
  announce(teams: readonly HostedTeam[]): Connector[]
}

type Reach = { publicUrl?: string; p2p?: boolean }

/** Returns the origin that OAuth is offered at. Tokens pass through browsers and clouds, so no flag excuses TLS. */
function issuerOf({ publicUrl, p2p }: Reach): string {
  const url =
    publicUrl === undefined || p2p ? undefined : new URL(parseOrigin(publicUrl, { insecureHttp: true }))
  if (url && (url.protocol === 'https:' || isLoopback(url.hostname))) return url.origin
  throw new KnosError('bad_option', `--oauth needs an HTTPS --public-url${p2p ? ', and no --p2p' : ''}.`, {
    hint: 'Put a tunnel or proxy in front of `knos serve`, and give its URL: --public-url https://knos.example.com.',
  })
}

/** Returns OAuth for one running server, or throws if these options cannot carry it. */
export function offerOauth(context: Admitted<'owner'>, { address: server }: Signer, options: Reach): Oauth {
  const { machine } = context
  const issuer = issuerOf(options)
  const isHubOf = (team: string): boolean => {
    try {
      return Boolean(hubOf(machine, team))
    } catch {
      return false
    }
  }
  const site: OauthSite = { machine, issuer, server, requests: createRequests(machine.now), isHubOf }
  return {
    authenticator: oauthAuthenticator(site),
    routes: new Hono<TeammateEnv>()
      .route('/', clientRoutes(context, issuer))
      .route('/', approvalRoutes(context, site)),
    announce(teams): Connector[] {
      keepIssuer(machine, issuer)
      return [
        ...teams.map(({ team, address }) => ({ team, url: issuer + teamMcpPath(address) })),
        { team: null, url: issuer + PATHS.mcp },
      ]
    },
  }
}
