import type { Teammate } from '../access/caller'
import type { Proven } from '../remote/authenticators/authenticator'
import type { NodeEnv } from './guards'

/** What the routes behind sign-in know of a request. */
export type TeammateEnv = NodeEnv & { Variables: { proven: Proven | undefined; teammate: Teammate } }
