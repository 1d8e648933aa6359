import { KnosError } from '../errors'
import type { Environment } from '../machine'
import { SECOND } from '../text/time'

const DEFAULT_SECONDS = 5
/** No request waits longer than this anyway. */
const MAX_SECONDS = 30

/** Returns how long a question to everyone waits for any one of them, in milliseconds. It is a real wait. */
export function askTimeoutOf(env: Environment): number {
  const seconds = Number(env.KNOS_ASK_TIMEOUT || DEFAULT_SECONDS)
  if (seconds > 0 && seconds <= MAX_SECONDS) return seconds * SECOND
  throw new KnosError('bad_timeout', 'KNOS_ASK_TIMEOUT is not a number of seconds.', {
    hint: `Set it above 0 and up to ${MAX_SECONDS}, or unset it.`,
  })
}
