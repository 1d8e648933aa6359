import { type FacilitatorClient, HTTPFacilitatorClient } from '@x402/core/server'
import type { Chain } from '../chain/chain'
import { LOCAL } from '../chain/network-choice'
import { KnosError } from '../errors'
import { isLoopback } from '../text/loopback'
import { networkId } from './token'

/** Returns the facilitator at a URL, once it has said that it settles on this chain. */
export async function remoteFacilitator(chain: Chain, typed: string): Promise<FacilitatorClient> {
  const refuse = (message: string, hint: string, cause?: unknown): KnosError =>
    new KnosError('bad_facilitator', message, { hint, cause })

  // x402 would take an empty URL to mean its public facilitator, which nobody here chose.
  const url = URL.canParse(typed.trim()) ? new URL(typed.trim()) : undefined
  const isSafe = url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(url.hostname))
  if (!url || !isSafe || url.username || url.password || url.search || url.hash)
    throw refuse(
      "That is not a facilitator's URL.",
      'Give an https:// URL with no query, or http:// on this machine.',
    )
  if (chain.name === LOCAL)
    throw refuse('No facilitator can reach the local network, which is built in.', 'Leave out --facilitator.')

  const client = new HTTPFacilitatorClient({ url: url.href })
  const supported = await client.getSupported().catch((cause: unknown) => {
    throw refuse(
      `${url.origin} does not answer as an x402 facilitator.`,
      'Check the URL, and that it is running.',
      cause,
    )
  })
  const settlesHere = supported.kinds.some(
    ({ x402Version, scheme, network }) =>
      x402Version === 2 && scheme === 'exact' && network === networkId(chain.chainId),
  )
  if (!settlesHere)
    throw refuse(
      `${url.origin} does not settle x402 version 2 payments on ${chain.name}.`,
      'Choose another, or leave out --facilitator.',
    )
  return {
    verify: (payment, terms) => client.verify(payment, terms),
    settle: (payment, terms) => client.settle(payment, terms),
    getSupported: async () => supported,
  }
}
