import type { ServerOptions } from 'node:http'
import { KnosError } from '../../errors'
import { SECOND } from '../../text/time'

export const MAX_CONNECTIONS = 1024

/** A caller that trickles its request in is cut off. */
export const TIMEOUTS: ServerOptions = {
  headersTimeout: 10 * SECOND,
  requestTimeout: 30 * SECOND,
  connectionsCheckingInterval: 5 * SECOND,
}

/** Throws unless this can be a TCP or UDP port. */
export function checkPort(port: number): void {
  if (!Number.isInteger(port) || port < 0 || port > 65535)
    throw new KnosError('bad_port', 'A port is a whole number from 0 to 65535.', {
      hint: 'Use 0 for any free one.',
    })
}
