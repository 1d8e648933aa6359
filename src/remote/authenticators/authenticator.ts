import type { Address } from 'viem'

/** A way to learn who sent a request. Every implementation passes test/remote/authenticators.test.ts. */
export type Authenticator = {
  /** What a caller visits to get their proof. Anyone may, so the server limits the rate. */
  routes: readonly OpenRoute[]
  /** Returns the address that a request proves, if any. That grants nothing. */
  authenticate(request: Request): Promise<Proven | undefined>
  /** What to tell a caller who proved nothing. */
  advice: string
}

/** `respond` may throw `sign_in_refused`. */
export type OpenRoute = { method: 'GET' | 'POST'; path: string; respond(request: Request): Promise<Response> }

/** A contract wallet is proven on one network only: elsewhere it may have other owners. */
export type Proven = { address: Address; onlyOn?: string }
