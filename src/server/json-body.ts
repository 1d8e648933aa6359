import type { Context } from 'hono'

/** Returns a request's JSON, or undefined if its body is not JSON. */
export function jsonBody(http: Context): Promise<unknown> {
  return http.req.json().catch(() => undefined)
}
