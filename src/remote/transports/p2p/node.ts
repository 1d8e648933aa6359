/// <reference path="./hyperdht.d.ts" />
import type HyperDHT from 'hyperdht'
import { KnosError, messageOf } from '../../../errors'
import { isLoopback } from '../../../text/loopback'
import { oneLine } from '../../../text/phrases'
import type { Dht } from './choose-dht'

/** What to say when no node of the DHT has answered. */
export const NO_DHT = {
  why: 'no node of the DHT answers',
  hint: 'Check that this network lets UDP out, and KNOS_DHT_BOOTSTRAP if it is set.',
}

/** Returns hyperdht. It has native parts, which are not built for every system. */
export async function loadHyperDht(): Promise<typeof HyperDHT> {
  try {
    return (await import('hyperdht')).default
  } catch (cause) {
    throw new KnosError(
      'no_p2p',
      `knos:// does not work on this system (${oneLine(messageOf(cause), 80)}).`,
      {
        hint: 'Use an http:// or https:// URL, through ssh or a proxy.',
        cause,
      },
    )
  }
}

/** Returns how to start a node. It stores nothing for others, and stays on loopback if its DHT is there. */
export function nodeOptions(dht: Dht): ConstructorParameters<typeof HyperDHT>[0] {
  if (dht === 'public') return { bootstrap: undefined, ephemeral: true }
  const onLoopback = dht.every((node) => isLoopback(node.replace(/:\d+$/, '')))
  return { bootstrap: dht, ephemeral: true, ...(onLoopback && { host: '127.0.0.1' }) }
}
