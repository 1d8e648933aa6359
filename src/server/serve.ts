import { requireOwner } from '../access/admit'
import type { Context } from '../access/context'
import type { NetworkFlags } from '../chain/network-choice'
import { askTimeoutOf } from '../remote/ask-timeout'
import { siweAuthenticator } from '../remote/authenticators/siwe'
import type { VerifierOptions } from '../remote/authenticators/siwe/verifier'
import { DEFAULT_PORT, joinLine, keepServedUrl } from '../remote/join-line'
import { httpTransport } from '../remote/transports/http'
import { p2pTransport } from '../remote/transports/p2p'
import { hasDht } from '../remote/transports/p2p/choose-dht'
import type { Handler, Listening, ListenOptions } from '../remote/transports/transport'
import { networkFor } from '../sharing/kept-network'
import { networksInUse } from '../sharing/networks-in-use'
import { signerOf } from '../sharing/own-wallet'
import { listTeams } from '../sharing/teams/team-records'
import type { HostedTeam, Hosting } from './host-teams'
import { hostTeams } from './host-teams'
import type { Connector } from './oauth'
import { parseRate } from './rate-limit'
import { teammateRoutes } from './teammate-routes'

export type ServeOptions = Partial<ListenOptions> &
  NetworkFlags & {
    /** Requests a minute for each signed-in address. */
    rate?: number
    /** Listen on the DHT, at a `knos://` URL, and not on TCP. */
    p2p?: boolean
    /** Also let MCP clients connect by OAuth. It needs an HTTPS `publicUrl`. */
    oauth?: boolean
  }

export type Serving = Listening & {
  owner: `0x${string}`
  /** How many repos have shares right now. */
  repos: number
  /** The teams whose hub this machine is. */
  teams: HostedTeam[]
  /** The command for a teammate to run. */
  join: string
  /** With `oauth`: the URLs to give a browser agent. */
  connectors?: Connector[]
}

/** Starts answering teammates for every repo on this machine that has grants, and for every team whose hub it is, and returns how to stop. */
export async function serve(context: Context, options: ServeOptions = {}): Promise<Serving> {
  requireOwner(context, 'serve')
  const { machine } = context
  const rate = parseRate(options.rate)
  // A bad value is refused now, and not in every reply.
  askTimeoutOf(machine.env)
  const teamNetworks = listTeams(machine).map(({ network }) => network)
  const usual = networkFor(machine, undefined, options)
  const signer = signerOf(context)
  // Asked each time, so that a share made while the server runs needs no restart.
  const networks: VerifierOptions['networks'] = async () => {
    const [first = teamNetworks[0] ?? usual, ...others] = await networksInUse(machine, signer.address)
    return [first, ...others, ...teamNetworks]
  }
  const inUse = await networksInUse(machine, signer.address)
  const site = { machine, networks: [usual, ...inUse, ...teamNetworks] }
  const oauth = options.oauth ? (await import('./oauth')).offerOauth(context, signer, options) : undefined
  const routes = (origins: string[]): Handler => {
    const signIn = siweAuthenticator({ machine, owner: signer, origins, networks })
    const authenticators = oauth ? [signIn, oauth.authenticator] : [signIn]
    return teammateRoutes(context, { signer, authenticators, more: oauth?.routes, origins, rate }).fetch
  }
  const port = options.port ?? DEFAULT_PORT
  const listening = await (options.p2p ? p2pTransport : httpTransport).listen(
    { ...options, port },
    routes,
    site,
  )

  // Only a hub announces itself unasked, and it goes on answering at its usual address too.
  let beside: Promise<Listening> | undefined
  const hubUrl = async (): Promise<string> => {
    if (options.p2p || options.publicUrl !== undefined || !hasDht(site)) return listening.publicUrl
    beside ??= p2pTransport.listen({ port }, routes, site)
    return (
      await beside.catch((error: unknown) => {
        beside = undefined
        throw error
      })
    ).publicUrl
  }
  let hosting: Hosting | undefined
  const close = async (): Promise<void> => {
    await Promise.all([
      listening.close(),
      beside?.then(
        (second) => second.close(),
        () => {},
      ),
    ])
    hosting?.close()
  }
  try {
    keepServedUrl(machine, listening.publicUrl)
    hosting = await hostTeams(context, signer, hubUrl)
    return {
      ...listening,
      close,
      owner: signer.address,
      repos: inUse.length,
      teams: hosting.teams,
      join: joinLine(machine, signer.address),
      ...(oauth && { connectors: oauth.announce(hosting.teams) }),
    }
  } catch (error) {
    await close()
    throw error
  }
}
