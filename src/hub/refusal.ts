import { KnosError } from '../errors'
import { grouped } from '../text/phrases'

/** Returns a refusal that is safe to send as it is. The member's knos has its own advice for each. */
export function refusal(code: (typeof REFUSALS)[number], message: string): KnosError {
  return new KnosError(code, message, { hint: 'Run `knos team` to see how things stand.' })
}

export function requireWithin(what: string, size: number, limit: number, unit: string): void {
  if (size > limit) throw refusal('too_large', `${what} may have ${grouped(limit)} ${unit}.`)
}

export const REFUSALS = [
  'not_hub',
  'not_member',
  'not_writer',
  'no_rules',
  'wrong_limit',
  'out_of_step',
  'bad_slice',
  'too_large',
  'hub_full',
] as const
