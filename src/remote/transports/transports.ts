import { KnosError } from '../../errors'
import { httpTransport } from './http'
import { p2pTransport } from './p2p'
import type { Dial, Site, Transport } from './transport'

/** By URL scheme. */
export const TRANSPORTS: Readonly<Record<string, Transport>> = {
  'http:': httpTransport,
  'https:': httpTransport,
  'knos:': p2pTransport,
}

/** Returns the transport that reaches a URL. */
export function transportFor(url: string | URL): Transport {
  const { protocol } = new URL(url)
  const transport = TRANSPORTS[protocol]
  if (transport) return transport
  throw new KnosError('bad_url', `This knos cannot reach a ${protocol}// URL.`, {
    hint: 'Check the URL, or upgrade knos.',
  })
}

/** Returns how a site dials any URL. `signal` cuts off all that it has under way. */
export function dialFrom(site: Site, signal?: AbortSignal): Dial {
  return (url, init) => transportFor(url).dial(url, { ...init, ...(signal && { signal }) }, site)
}
