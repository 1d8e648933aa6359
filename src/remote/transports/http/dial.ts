import { exchange, unreachable } from '../exchange'

/** Sends one request over TCP. */
export function dial(url: string | URL, init: RequestInit = {}): Promise<Response> {
  return exchange(url, init).catch((error: unknown) => {
    throw unreachable(url, error, { hint: 'Check that its server is running, and any tunnel to it.' })
  })
}
