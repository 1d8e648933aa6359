import { randomBytes } from 'node:crypto'
import type { OAuthTokens } from '@modelcontextprotocol/sdk/shared/auth.js'
import type { Address } from 'viem'
import type { Machine } from '../../../machine'
import { sha256 } from '../../../text/sha256'
import { SECOND } from '../../../text/time'
import type { Proven } from '../authenticator'
import type { Connection } from './approvals'
import { keepClient } from './clients'
import { tagOf } from './codes'
import { withOauth } from './database'
import { OAUTH_LIMITS } from './limits'
import type { Pending } from './requests'
import { newSecret } from './secrets'
import { type OauthSite, SCOPE } from './site'

type Row = Connection & { clientId: string; only: string | null; refreshHash: string }
type Hashes = { familyHash: string; refreshHash: string; accessHash: string }

/** So that a person, or a scanner of secrets, knows one on sight. */
const [ACCESS, REFRESH] = ['knos_at_', 'knos_rt_']

/** Stores an approved request as a connection, and returns its first tokens. An address keeps only its latest few. */
export function connect({ machine, server }: OauthSite, request: Required<Pending>): OAuthTokens {
  const { client, redirect, resource, approval } = request
  const { tokens, hashes } = newTokens(REFRESH + newSecret())
  const now = Math.round(machine.now())
  const row = {
    ...hashes,
    id: `${tagOf(resource.team ?? server)}-${randomBytes(4).toString('hex')}`.toLowerCase(),
    clientId: client.id,
    client: `${client.name} (${new URL(redirect).hostname})`,
    address: approval.address,
    server,
    resource: resource.url,
    team: resource.team,
    only: approval.only ? JSON.stringify(approval.only) : null,
    now,
    codeHash: sha256(approval.authorizationCode),
  }
  withOauth(machine, (database) =>
    database.write(() => {
      database.run(
        `INSERT INTO connections VALUES (:id, :clientId, :client, :address, :server, :resource, :team, :only,
           :now, :now, :codeHash, :familyHash, :refreshHash, :accessHash)`,
        row,
      )
      database.run(
        `DELETE FROM connections WHERE refreshedAt <= ? OR id IN (
           SELECT id FROM connections WHERE address = ? ORDER BY refreshedAt DESC, rowid DESC LIMIT -1 OFFSET ?)`,
        now - OAUTH_LIMITS.idleMs,
        row.address,
        OAUTH_LIMITS.connectionsPerAddress,
      )
      keepClient(database, client, true)
    }),
  )
  return tokens
}

/**
 * Returns new tokens in place of a connection's old ones, if `fits` accepts it. A refresh token that comes a second
 * time has been copied, and nobody can tell which holder is the thief, so that ends the connection.
 */
export function refresh(
  { machine, server }: OauthSite,
  token: string,
  fits: (connection: Pick<Row, 'clientId' | 'resource'>) => boolean,
): OAuthTokens | undefined {
  const { tokens, hashes } = newTokens(familyOf(token))
  const now = Math.round(machine.now())
  return withOauth(machine, (database) =>
    database.write(() => {
      const row = database.get<Row>(
        'SELECT * FROM connections WHERE familyHash = ? AND server = ?',
        hashes.familyHash,
        server,
      )
      if (!row || !fits(row)) return undefined
      if (row.refreshHash !== sha256(token) || now >= row.refreshedAt + OAUTH_LIMITS.idleMs) {
        database.run('DELETE FROM connections WHERE id = ?', row.id)
        return undefined
      }
      database.run(
        'UPDATE connections SET refreshHash = ?, accessHash = ?, refreshedAt = ? WHERE id = ?',
        hashes.refreshHash,
        hashes.accessHash,
        now,
        row.id,
      )
      return tokens
    }),
  )
}

/** Returns whom an access token proves at one resource. */
export function identify(
  { machine, server }: OauthSite,
  token: string,
  resource: string,
): Proven | undefined {
  if (!token.startsWith(ACCESS)) return undefined
  const row = withOauth(machine, (database) =>
    database.get<Row>(
      'SELECT * FROM connections WHERE accessHash = ? AND resource = ? AND server = ? AND refreshedAt > ?',
      sha256(token),
      resource,
      server,
      machine.now() - OAUTH_LIMITS.accessMs,
    ),
  )
  return row && { address: row.address, client: row.client, ...(row.only && { only: JSON.parse(row.only) }) }
}

/** Ends the connection of a client that one of its tokens, or its spent authorization code, belongs to. */
export function endBySecret(machine: Machine, clientId: string, secret: string): void {
  withOauth(machine, (database) =>
    database.run(
      'DELETE FROM connections WHERE clientId = :clientId AND (:hash IN (accessHash, codeHash) OR familyHash = :family)',
      { clientId, hash: sha256(secret), family: sha256(familyOf(secret)) },
    ),
  )
}

/** Returns the connections that one address approved, or everybody's, newest first. */
export function connectionsOf(machine: Machine, address: Address | null): Connection[] {
  return withOauth(machine, (database) =>
    database.all<Connection>(
      `SELECT id, client, address, resource, team, approvedAt, refreshedAt FROM connections
       WHERE address = coalesce(?, address) AND refreshedAt > ? ORDER BY approvedAt DESC`,
      address,
      machine.now() - OAUTH_LIMITS.idleMs,
    ),
  )
}

/** Ends one of those by its id, and returns it. */
export function endConnection(machine: Machine, address: Address | null, id: string): Connection | undefined {
  const connection = connectionsOf(machine, address).find((each) => each.id === id)
  if (connection) withOauth(machine, (database) => database.run('DELETE FROM connections WHERE id = ?', id))
  return connection
}

function familyOf(refreshToken: string): string {
  return refreshToken.split('.', 1)[0] ?? ''
}

function newTokens(family: string): { tokens: OAuthTokens; hashes: Hashes } {
  const [access, refresh] = [ACCESS + newSecret(), `${family}.${newSecret()}`]
  return {
    tokens: {
      access_token: access,
      token_type: 'Bearer',
      expires_in: OAUTH_LIMITS.accessMs / SECOND,
      refresh_token: refresh,
      scope: SCOPE,
    },
    hashes: { familyHash: sha256(family), refreshHash: sha256(refresh), accessHash: sha256(access) },
  }
}
