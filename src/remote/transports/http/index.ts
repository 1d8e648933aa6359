import type { Transport } from '../transport'
import { dial } from './dial'

/** TCP, with or without TLS. A client has no use for the server's code, so that loads on demand. */
export const httpTransport: Transport = {
  listen: async (options, build) => (await import('./listen')).listen(options, build),
  dial,
}
