import type { Transport } from '../transport'

/** HTTP over HyperDHT's encrypted streams, to a server that is found by its key. All of it loads on demand. */
export const p2pTransport: Transport = {
  listen: async (options, build, site) => (await import('./listen')).listen(options, build, site),
  dial: async (url, init, site) => (await import('./dial')).dial(url, init, site),
}
