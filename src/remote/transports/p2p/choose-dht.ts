import { LOCAL, type NetworkChoice } from '../../../chain/network-choice'
import { errorCode, KnosError } from '../../../errors'
import type { Environment } from '../../../machine'
import { networkFor } from '../../../sharing/kept-network'
import { isLoopback } from '../../../text/loopback'
import type { Site } from '../transport'

/** The public DHT, or the first nodes of a private one, as `host:port`. */
export type Dht = 'public' | string[]

/** Spellings that reach this machine, though they are not safe to trust as loopback. */
const ALSO_THIS_MACHINE = /^(0\.0\.0\.0|\[::\]|\[::ffff:7f\w\w:\w+\]|(.+\.)?localhost\.?)$/

/** Returns the DHT for a site, whose machine's own network counts too. It dials nothing. */
export function dhtOf({ machine, networks }: Site): Dht {
  return chooseDht(machine.env, [networkFor(machine, undefined), ...networks])
}

/** Returns whether a site may use any DHT. */
export function hasDht(site: Site): boolean {
  try {
    return Boolean(dhtOf(site))
  } catch (error) {
    if (errorCode(error) === 'no_dht') return false
    throw error
  }
}

/** Returns the DHT to use. Whoever keeps a chain to this machine is trying things out, and never gets the public one. */
export function chooseDht(env: Environment, networks: readonly NetworkChoice[]): Dht {
  if (env.KNOS_DHT_BOOTSTRAP) return parseBootstrap(env.KNOS_DHT_BOOTSTRAP)
  const confined = networks.find(({ name, rpcUrls }) => name === LOCAL || rpcUrls.some(isOnThisMachine))
  if (!confined) return 'public'
  const where = confined.name === LOCAL ? 'on the local network' : 'with an RPC on this machine'
  throw new KnosError('no_dht', `knos never uses the public DHT ${where}, and no other is named.`, {
    hint: 'Set KNOS_DHT_BOOTSTRAP to the host:port of a private DHT, or use an http:// or https:// URL.',
  })
}

function isOnThisMachine(url: string): boolean {
  const { hostname } = new URL(url)
  return isLoopback(hostname) || ALSO_THIS_MACHINE.test(hostname)
}

function parseBootstrap(list: string): string[] {
  const nodes = list.split(/[\s,]+/).filter(Boolean)
  const isNode = (node: string): boolean => {
    const port = Number(/^[a-z\d][a-z\d.-]*:(\d{1,5})$/i.exec(node)?.[1])
    return port >= 1 && port <= 65535
  }
  if (nodes.length > 0 && nodes.every(isNode)) return nodes
  throw new KnosError('bad_bootstrap', 'KNOS_DHT_BOOTSTRAP is not a list of DHT nodes.', {
    hint: 'Give a host name or IPv4 address and a port for each, separated by commas: 10.0.0.5:49737.',
  })
}
