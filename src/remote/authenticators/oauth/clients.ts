import { randomUUID } from 'node:crypto'
import {
  CustomOAuthError,
  InvalidClientError,
  InvalidClientMetadataError,
} from '@modelcontextprotocol/sdk/server/auth/errors.js'
import type { OAuthClientInformationFull } from '@modelcontextprotocol/sdk/shared/auth.js'
import { z } from 'zod'
import type { Machine } from '../../../machine'
import type { Database } from '../../../store/database'
import { printableLine } from '../../../text/printable'
import { sha256 } from '../../../text/sha256'
import { SECOND } from '../../../text/time'
import { withOauth } from './database'
import { OAUTH_LIMITS } from './limits'
import { isSafeRedirect } from './redirects'
import { newSecret } from './secrets'

/** A program that has registered. It chose its own name, so that proves nothing. */
export type Client = { id: string; name: string; redirects: string[]; secretHash: string | null }

export const CLIENT_AUTH_METHODS = ['none', 'client_secret_post', 'client_secret_basic'] as const
export const GRANT_TYPES = ['authorization_code', 'refresh_token']

/** The rest of RFC 7591's fields are not used, so they are neither checked nor kept. */
const Registration = z.object({
  client_name: z.string().nullish(),
  redirect_uris: z.array(z.string().max(OAUTH_LIMITS.redirectCharacters)).min(1).max(OAUTH_LIMITS.redirects),
  token_endpoint_auth_method: z.enum(CLIENT_AUTH_METHODS).nullish(),
})

/** Registers a client (RFC 7591), and returns what it is told. */
export function registerClient(machine: Machine, body: unknown): OAuthClientInformationFull {
  const { data, error } = Registration.safeParse(body)
  if (!data)
    throw new InvalidClientMetadataError(
      `${error.issues[0]?.path[0]?.toString() ?? 'The JSON'} is missing, malformed or past a limit.`,
    )
  if (!data.redirect_uris.every(isSafeRedirect))
    throw new CustomOAuthError(
      'invalid_redirect_uri',
      'A redirect must be HTTPS, or HTTP on loopback, with no user name or fragment.',
    )
  const method = data.token_endpoint_auth_method ?? 'client_secret_basic'
  const secret = method === 'none' ? undefined : newSecret()
  const client: Client = {
    id: randomUUID(),
    name: plainName(data.client_name ?? ''),
    redirects: data.redirect_uris,
    secretHash: secret ? sha256(secret) : null,
  }
  withOauth(machine, (database) => keepClient(database, client, false))
  return {
    client_id: client.id,
    client_id_issued_at: Math.floor(machine.now() / SECOND),
    ...(secret && { client_secret: secret, client_secret_expires_at: 0 }),
    client_name: client.name,
    redirect_uris: client.redirects,
    token_endpoint_auth_method: method,
    grant_types: GRANT_TYPES,
    response_types: ['code'],
  }
}

/** Stores a client, and drops the oldest idle ones of its kind. So no flood of new ones displaces one that was approved. */
export function keepClient(database: Database, client: Client, wasApproved: boolean): void {
  database.write(() => {
    const kind = Number(wasApproved)
    database.run(
      'INSERT OR REPLACE INTO clients VALUES (NULL, ?, ?, ?)',
      client.id,
      JSON.stringify(client),
      kind,
    )
    database.run(
      `DELETE FROM clients WHERE position IN (
         SELECT position FROM clients WHERE wasApproved = ? AND id NOT IN (SELECT clientId FROM connections)
         ORDER BY position DESC LIMIT -1 OFFSET ?)`,
      kind,
      OAUTH_LIMITS.idleClients,
    )
  })
}

export function findClient(machine: Machine, id: string): Client | undefined {
  const json = withOauth(machine, (database) =>
    database.value<string>('SELECT client FROM clients WHERE id = ?', id),
  )
  return json === undefined ? undefined : JSON.parse(json)
}

/** Returns the client that sent a form, by its id and by its secret if it has one. Throws `invalid_client`. */
export function clientBehind(machine: Machine, { headers }: Request, form: URLSearchParams): Client {
  const basic = /^Basic (\S+)$/i.exec(headers.get('authorization') ?? '')?.[1]
  const [id, secret] = basic
    ? Buffer.from(basic, 'base64').toString().split(':')
    : [form.get('client_id'), form.get('client_secret')]
  const client = findClient(machine, id ?? '')
  if (client && (client.secretHash === null || client.secretHash === sha256(secret ?? ''))) return client
  throw new InvalidClientError('The client is not registered here, or its secret is wrong.')
}

/** With no brackets, quotes or unseen characters, a name cannot imitate the host that is shown after it. */
function plainName(chosen: string): string {
  const shown = printableLine(chosen.normalize('NFKC'), 1000).replace(
    /[\p{C}\p{Ps}\p{Pe}\p{Pi}\p{Pf}"]/gu,
    '',
  )
  return printableLine(shown, OAUTH_LIMITS.nameCharacters).replace(/\p{Cs}/gu, '') || 'An unnamed client'
}
