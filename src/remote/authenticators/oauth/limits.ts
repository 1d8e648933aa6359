import { DAY, HOUR, MINUTE, SECOND } from '../../../text/time'

/** Anyone can register and ask, so all that they cause to be kept is bounded. */
export const OAUTH_LIMITS = {
  /** Of the registrations with no connection: so many that once had one, and so many that never did. */
  idleClients: 1000,
  redirects: 10,
  redirectCharacters: 500,
  nameCharacters: 60,
  stateCharacters: 2000,
  pendingRequests: 1000,
  connectionsPerAddress: 20,
  /** For each address that has something to read. No other may try a code at all. */
  codesPerMinute: 10,
  requestMs: 10 * MINUTE,
  /** From the approval, until the client must have traded its authorization code. */
  codeMs: 2 * MINUTE,
  accessMs: HOUR,
  /** A connection that is not refreshed for this long ends. */
  idleMs: 30 * DAY,
  /** How long the consent page's question is held open: less than a proxy waits. */
  waitMs: 20 * SECOND,
} as const
