import { isoTime, SECOND } from '../text/time'

/** Returns the chain's seconds as an ISO time. Null is never, as is anything past the year 9999. */
export function expiryOf(seconds: number | null): string | null {
  return seconds === null || seconds >= 253_402_300_800 ? null : isoTime(seconds * SECOND)
}

/** Returns when reads stop. That is sooner than the chain says if its clock ran ahead of this machine's. */
export function endOf({
  expiresAt,
  endsAt,
}: {
  expiresAt: number | null
  endsAt: number | null
}): string | null {
  return expiryOf(expiresAt === null ? null : Math.min(expiresAt, (endsAt ?? Infinity) / SECOND))
}
