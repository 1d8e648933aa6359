import type { HttpBindings } from '@hono/node-server'
import type { Context, MiddlewareHandler } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import type { ContentfulStatusCode } from 'hono/utils/http-status'
import { grouped } from '../text/phrases'
import type { RateLimit } from './rate-limit'

export type NodeEnv = { Bindings: HttpBindings }

export const MAX_REQUEST_BYTES = 64 * 1024

/** Returns the JSON error that every guard and route answers with. */
export function refuse(
  context: Context,
  status: ContentfulStatusCode,
  code: string,
  message: string,
): Response {
  return context.json({ error: { code, message } }, status)
}

/** Refuses a Host or Origin that is not this server's. That stops DNS rebinding, and any other site's page. */
export function checkOrigin(origins: readonly string[]): MiddlewareHandler {
  const hosts = origins.map((origin) => new URL(origin).host)
  return async (context, next) => {
    const { host = '', origin } = context.req.header()
    // Some proxies spell out the default port, which a URL leaves off.
    if (!hosts.includes(host.toLowerCase().replace(/:(80|443)$/, '')) && !hosts.includes(host.toLowerCase()))
      return refuse(context, 403, 'wrong_host', 'This server does not answer to that host name or port.')
    if (origin !== undefined && !origins.includes(origin))
      return refuse(context, 403, 'wrong_origin', 'This server does not answer other sites.')
    return next()
  }
}

/** Refuses a body past the limit, without reading the rest. */
export function limitSize(maxSize: number = MAX_REQUEST_BYTES): MiddlewareHandler {
  return bodyLimit({
    maxSize,
    onError: (context) => refuse(context, 413, 'too_large', `A request may have ${grouped(maxSize)} bytes.`),
  })
}

/** Returns where a request came from, if its transport can say. */
export function ipOf<Env extends NodeEnv>({ env }: Context<Env>): string | undefined {
  return env.incoming.socket.remoteAddress
}

/** Refuses a caller past their rate. By default a caller is an IP address; forwarding headers are not trusted. */
export function limitRate<Env extends NodeEnv>(
  limit: RateLimit,
  keyOf: (context: Context<Env>) => string = (context) => ipOf(context) ?? '',
): MiddlewareHandler<Env> {
  return async (context, next) => {
    const wait = limit(keyOf(context))
    if (wait === 0) return next()
    context.header('retry-after', String(wait))
    return refuse(context, 429, 'rate_limited', `Too many requests. Try again in ${wait} seconds.`)
  }
}
