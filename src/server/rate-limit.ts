import { KnosError } from '../errors'
import { MINUTE, SECOND } from '../text/time'

/** Takes one request's worth from `key`'s allowance. Returns 0, or the seconds to wait if there is none left. */
export type RateLimit = (key: string) => number

/** Past this many callers in a minute, new ones share an allowance, so the table cannot grow without end. */
const MAX_KEYS = 10_000
const DEFAULT_RATE = 300

/** Returns a limit of so many requests for each key in each minute. */
export function rateLimit(perMinute: number, now: () => number): RateLimit {
  const used = new Map<string, number>()
  let resetAt = 0
  return (caller) => {
    if (now() >= resetAt) {
      used.clear()
      resetAt = now() + MINUTE
    }
    const key = used.has(caller) || used.size < MAX_KEYS ? caller : ''
    const count = (used.get(key) ?? 0) + 1
    used.set(key, count)
    return count <= perMinute ? 0 : Math.ceil((resetAt - now()) / SECOND)
  }
}

/** Returns the requests a minute that `--rate` asks for. */
export function parseRate(rate: number = DEFAULT_RATE): number {
  if (Number.isInteger(rate) && rate >= 1) return rate
  throw new KnosError('bad_option', 'The rate must be a whole number above 0.', {
    hint: `Leave it out to get ${DEFAULT_RATE}.`,
  })
}
