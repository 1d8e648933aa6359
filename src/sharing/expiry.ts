import { isoTime, SECOND } from '../text/time'

/** Returns the chain's seconds as an ISO time. Null is never, as is anything past the year 9999. */
export function expiryOf(seconds: number | null): string | null {
  return seconds === null || seconds >= 253_402_300_800 ? null : isoTime(seconds * SECOND)
}
