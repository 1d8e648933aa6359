import type { Machine } from '../machine'
import { cachedOf } from '../sharing/teams/team-cache'
import type { Team } from '../sharing/teams/team-records'
import { MINUTE } from '../text/time'

/** Returns whether to ask a hub again which repos it has, before deciding that one is not among them. */
export function isStale(machine: Machine, team: Team): boolean {
  const { given, pin } = cachedOf(machine, team)
  const isRecent = (at: number): boolean => Math.abs(machine.now() - at) < MINUTE
  // For one who was refused, or whose team has no hub yet, asking at each question would only be slow.
  if (pin && isRecent(pin.at) && (pin.role === null || pin.url === null)) return false
  return !given || given.slices.length === 0 || !isRecent(given.checkedAt)
}
