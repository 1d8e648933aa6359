import { requireOwner } from '../access/admit'
import type { Context } from '../access/context'
import type { NetworkFlags } from '../chain/network-choice'
import { askTimeoutOf } from '../remote/ask-timeout'
import { siweAuthenticator } from '../remote/authenticators/siwe'
import type { VerifierOptions } from '../remote/authenticators/siwe/verifier'
import { DEFAULT_PORT, joinLine, keepServedUrl } from '../remote/join-line'
import { httpTransport } from '../remote/transports/http'
import { p2pTransport } from '../remote/transports/p2p'
import type { Listening, ListenOptions, Transport } from '../remote/transports/transport'
import { networkFor } from '../sharing/kept-network'
import { networksInUse } from '../sharing/networks-in-use'
import { signerOf } from '../sharing/own-wallet'
import { parseRate } from './rate-limit'
import { teammateRoutes } from './teammate-routes'

export type ServeOptions = Partial<ListenOptions> &
  NetworkFlags & {
    /** Requests a minute for each signed-in address. */
    rate?: number
    /** Listen on the DHT, at a `knos://` URL, and not on TCP. */
    p2p?: boolean
  }

export type Serving = Listening & {
  owner: `0x${string}`
  /** How many repos have shares right now. */
  repos: number
  /** The command for a teammate to run. */
  join: string
}

/** Starts answering teammates for every repo on this machine that has grants, and returns how to stop. */
export async function serve(context: Context, options: ServeOptions = {}): Promise<Serving> {
  requireOwner(context, 'serve')
  const { machine } = context
  const rate = parseRate(options.rate)
  // A bad value is refused now, and not in every reply.
  askTimeoutOf(machine.env)
  const usual = networkFor(machine, undefined, options)
  const signer = signerOf(context)
  // Asked each time, so that a share made while the server runs needs no restart.
  const networks: VerifierOptions['networks'] = async () => {
    const [first = usual, ...others] = await networksInUse(machine, signer.address)
    return [first, ...others]
  }
  const transport: Transport = options.p2p ? p2pTransport : httpTransport
  const inUse = await networksInUse(machine, signer.address)
  const listening = await transport.listen(
    { ...options, port: options.port ?? DEFAULT_PORT },
    (origins) => {
      const authenticator = siweAuthenticator({ machine, owner: signer, origins, networks })
      return teammateRoutes(context, { signer, authenticator, origins, rate }).fetch
    },
    { machine, networks: [usual, ...inUse] },
  )
  try {
    keepServedUrl(machine, listening.publicUrl)
    return {
      ...listening,
      owner: signer.address,
      repos: inUse.length,
      join: joinLine(machine, signer.address),
    }
  } catch (error) {
    await listening.close()
    throw error
  }
}
