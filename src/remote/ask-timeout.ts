import { KnosError } from '../errors'
import type { Environment } from '../machine'
import { SECOND } from '../text/time'

const DEFAULT_SECONDS = 5
/** No request waits longer than this anyway. */
const MAX_SECONDS = 30

/** Returns how long a question to everyone waits for any one of them, in milliseconds. It is a real wait. */
export function askTimeoutOf(env: Environment, usualSeconds: number = DEFAULT_SECONDS): number {
  const seconds = Number(env.KNOS_ASK_TIMEOUT || usualSeconds)
  if (seconds > 0 && seconds <= MAX_SECONDS) return seconds * SECOND
  throw new KnosError('bad_timeout', 'KNOS_ASK_TIMEOUT is not a number of seconds.', {
    hint: `Set it above 0 and up to ${MAX_SECONDS}, or unset it.`,
  })
}

/** The same for a hub that was not asked by name: under a second, so that a silent one costs a question no more. */
export function unaskedTimeoutOf(env: Environment): number {
  return askTimeoutOf(env, 0.9)
}
