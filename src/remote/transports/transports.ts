import { KnosError } from '../../errors'
import { httpTransport } from './http'
import type { Transport } from './transport'

/** By URL scheme. */
export const TRANSPORTS: Readonly<Record<string, Transport>> = {
  'http:': httpTransport,
  'https:': httpTransport,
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
