import { errorCode } from '../../../errors'
import { exchange, unreachable } from '../exchange'
import type { Site } from '../transport'
import { withLine } from './line'
import { NO_DHT } from './node'

/** The server answered through the DHT, and no direct path to it could be made. */
const NO_HOLE = /HOLEPUNCH|^REMOTE_ABORTED$/
/** The DHT knows no such key, or its server has gone since it announced itself. */
const NOT_THERE = /^PEER_(NOT_FOUND|CONNECTION_FAILED)$/
/** How a kept stream fails if its server has stopped since. It may have started again. */
const BROKEN = /^(ECONNRESET|ETIMEDOUT|EPIPE)$/

const IS_IT_RUNNING = 'Check that `knos serve --p2p` is running there, on the same DHT.'

/** Sends one request to the server whose key is the URL's host. The stream proves that key. */
export function dial(url: string | URL, init: RequestInit, site: Site): Promise<Response> {
  return withLine(site, async ({ node, ...agents }) => {
    const agent = site.isWaiting ? agents.waiting : agents.agent
    const isKept = Object.keys(agent.freeSockets).some((name) => name.startsWith(new URL(url).host))
    try {
      return await exchange(url, init, agent).catch((error: unknown) => {
        if (isKept && BROKEN.test(errorCode(error))) return exchange(url, init, agent)
        throw error
      })
    } catch (error) {
      throw unreachable(url, error, node.toArray().length === 0 ? NO_DHT : explain(errorCode(error)))
    }
  })
}

function explain(code: string): { why?: string; hint: string } {
  if (NO_HOLE.test(code))
    return {
      why: 'it is running, but no hole can be punched through the NATs or firewalls between you',
      hint: 'Put the server on a machine that can be reached, or use an ssh tunnel or a proxy.',
    }
  return { ...(NOT_THERE.test(code) && { why: 'nobody answers to that key' }), hint: IS_IT_RUNNING }
}
