import { PATHS } from '../../protocol'
import type { Authenticator } from '../authenticator'
import type { VerifierOptions } from './verifier'
import { createVerifier } from './verifier'

/** Returns the authenticator of one running server: Sign-In with Ethereum, and then a bearer token. */
export function siweAuthenticator(options: VerifierOptions): Authenticator {
  const { challenge, admit, identify } = createVerifier(options)
  const json = (body: object): Response => Response.json(body, { headers: { 'cache-control': 'no-store' } })
  return {
    routes: [
      { method: 'GET', path: PATHS.signIn, respond: async () => json(await challenge()) },
      {
        method: 'POST',
        path: PATHS.signIn,
        respond: async (request) => json(await admit(await request.json().catch(() => undefined))),
      },
    ],
    authenticate: async ({ headers }) =>
      identify(/^Bearer (\S+)$/i.exec(headers.get('authorization') ?? '')?.[1] ?? ''),
    advice: `Sign in at ${PATHS.signIn} first, as \`knos join\` does.`,
  }
}
