import { KnosError } from '../errors'

export const SECOND = 1000
export const MINUTE = 60 * SECOND
export const HOUR = 60 * MINUTE
export const DAY = 24 * HOUR

const UNITS: readonly (readonly [RegExp, number])[] = [
  [/^(s|secs?|seconds?)$/, SECOND],
  [/^(m|mins?|minutes?)$/, MINUTE],
  [/^(h|hrs?|hours?)$/, HOUR],
  [/^(d|days?)$/, DAY],
  [/^(w|weeks?)$/, 7 * DAY],
  [/^(mo|months?)$/, 30 * DAY],
  [/^(y|years?)$/, 365 * DAY],
]

/** Returns "2026-08-19T09:12:00Z". */
export function isoTime(time: number): string {
  return new Date(time).toISOString().replace(/\.\d+Z$/, 'Z')
}

/** Returns "2026-08-19", in UTC. */
export function isoDay(time: number): string {
  return isoTime(time).slice(0, 10)
}

/** Returns the milliseconds in "7d" or "90 minutes", or undefined for anything else. */
export function readDuration(text: string): number | undefined {
  const [, amount, unit = ''] = /^(\d{1,9}(?:\.\d+)?) ?([a-z]+)$/.exec(text.trim().toLowerCase()) ?? []
  const size = UNITS.find(([name]) => name.test(unit))?.[1]
  return size === undefined ? undefined : Math.round(Number(amount) * size)
}

export type ParseMomentOptions = {
  now: number
  /** Which end of the day a bare date means. */
  edge: 'start' | 'end'
}

/** Returns the time meant by an ISO date or time (UTC unless it says otherwise), or by "7d" for 7 days ago. */
export function parseMoment(text: string, { now, edge }: ParseMomentOptions): number {
  const typed = text.trim()
  const ago = readDuration(typed.replace(/ ago$/i, ''))
  if (ago !== undefined && ago <= now) return now - ago
  const [, day, clock, zone = 'Z'] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:?\d\d)?)?$/i.exec(typed) ?? []
  const time = Date.parse(`${day}T${clock ?? '00:00'}${zone}`)
  // Date.parse rolls 30 February over into March.
  if (Number.isNaN(time) || isoDay(Date.parse(`${day}T00:00Z`)) !== day)
    throw new KnosError('bad_date', `"${typed.slice(0, 60)}" is not a date.`, {
      hint: 'Write it as 2026-08-19, 2026-08-19T09:00Z, or 7d for seven days ago.',
    })
  if (edge === 'start') return time
  if (!clock) return time + DAY - 1
  // Replies give times to the second, so a time copied from one covers that whole second.
  return clock.includes('.') ? time : time + SECOND - 1
}
