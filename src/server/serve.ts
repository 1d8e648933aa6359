import { requireOwner } from '../access/admit'
import type { Context } from '../access/context'
import type { NetworkFlags } from '../chain/network-choice'
import { siweAuthenticator } from '../remote/authenticators/siwe'
import type { VerifierOptions } from '../remote/authenticators/siwe/verifier'
import { DEFAULT_PORT, joinLine, keepServedUrl } from '../remote/join-line'
import { httpTransport } from '../remote/transports/http'
import type { Listening, ListenOptions } from '../remote/transports/transport'
import { networkFor } from '../sharing/kept-network'
import { networksInUse } from '../sharing/networks-in-use'
import { signerOf } from '../sharing/own-wallet'
import { parseRate } from './rate-limit'
import { teammateRoutes } from './teammate-routes'

export type ServeOptions = Partial<ListenOptions> &
  NetworkFlags & {
    /** Requests a minute for each signed-in address. */
    rate?: number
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
  const usual = networkFor(machine, undefined, options)
  const signer = signerOf(context)
  // Asked each time, so that a share made while the server runs needs no restart.
  const networks: VerifierOptions['networks'] = async () => {
    const [first = usual, ...others] = await networksInUse(machine, signer.address)
    return [first, ...others]
  }
  const listening = await httpTransport.listen(
    { ...options, port: options.port ?? DEFAULT_PORT },
    (origins) => {
      const authenticator = siweAuthenticator({ machine, owner: signer, origins, networks })
      return teammateRoutes(context, { signer, authenticator, origins, rate }).fetch
    },
  )
  try {
    const repos = (await networksInUse(machine, signer.address)).length
    keepServedUrl(machine, listening.publicUrl)
    return { ...listening, owner: signer.address, repos, join: joinLine(machine, signer.address) }
  } catch (error) {
    await listening.close()
    throw error
  }
}
