import type { Address } from 'viem'
import type { TeamRead } from '../../access/caller'

/** A way to learn who sent a request. Every implementation passes test/remote/authenticators.test.ts. */
export type Authenticator = {
  /** What a caller visits to get their proof. Anyone may, so the server limits the rate. */
  routes: readonly OpenRoute[]
  /** Returns the address that a request proves, if any. That grants nothing. */
  authenticate(request: Request): Promise<Proven | undefined>
  /** What to tell a caller who proved nothing. */
  advice: string
  /** The same for a program: the `WWW-Authenticate` header, where it has more to say than "Bearer". */
  challenge?(request: Request): string | undefined
}

/** `respond` may throw `sign_in_refused`. */
export type OpenRoute = { method: 'GET' | 'POST'; path: string; respond(request: Request): Promise<Response> }

export type Proven = {
  address: Address
  /** A contract wallet is proven on one network only: elsewhere it may have other owners. */
  onlyOn?: string
  /** Set when it is not the wallet's holder who asks, but a client that they approved. */
  client?: string
  /** The folder limit that they gave with that approval. */
  only?: TeamRead['only']
}

/** Returns a request's bearer token, or '' if it has none. */
export function bearerOf({ headers }: Request): string {
  return /^Bearer (\S+)$/i.exec(headers.get('authorization') ?? '')?.[1] ?? ''
}

/** Returns a JSON reply that no cache may keep. */
export function uncached(body: object, status: number = 200): Response {
  return Response.json(body, { status, headers: { 'cache-control': 'no-store' } })
}
