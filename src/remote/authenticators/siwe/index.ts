import { PATHS } from '../../protocol'
import { type Authenticator, bearerOf, uncached } from '../authenticator'
import type { VerifierOptions } from './verifier'
import { createVerifier } from './verifier'

/** Returns the authenticator of one running server: Sign-In with Ethereum, and then a bearer token. */
export function siweAuthenticator(options: VerifierOptions): Authenticator {
  const { challenge, admit, identify } = createVerifier(options)
  return {
    routes: [
      { method: 'GET', path: PATHS.signIn, respond: async () => uncached(await challenge()) },
      {
        method: 'POST',
        path: PATHS.signIn,
        respond: async (request) => uncached(await admit(await request.json().catch(() => undefined))),
      },
    ],
    authenticate: async (request) => identify(bearerOf(request)),
    advice: `Sign in at ${PATHS.signIn} first, as \`knos join\` does.`,
  }
}
