import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { closingSignal } from '../closing'
import { errorCode } from '../errors'
import type { Machine } from '../machine'
import { knosHome } from '../machine'
import { noteMiss } from '../remote/in-time'
import type { Given } from '../sharing/teams/team-cache'
import { cachedOf } from '../sharing/teams/team-cache'
import type { Team } from '../sharing/teams/team-records'
import { teamsIfReadable } from '../sharing/teams/team-records'
import { tryFileLock } from '../store/file-lock'
import { HOUR, SECOND } from '../text/time'
import { refreshGiven } from './refresh-given'

const STAND_BY_MS = 2 * SECOND
const RETRY_MS = { first: SECOND, longest: 30 * SECOND, refused: HOUR }
/** Well inside the day after which the cache is not used. */
const CHECK_AGAIN_MS = 6 * HOUR
/** Asking again soon would not help with these. */
const REFUSALS = ['not_member', 'wrong_limit', 'no_wallet']

/**
 * Keeps what hooks read of one team fresh, until the team is left or this process closes. One process on a machine
 * waits for the hub's changes, and the others stand by. `before` is undefined if the hub was only just reached.
 */
export async function watchHub(
  machine: Machine,
  address: string,
  onChange: (given: Given, before: Given | undefined) => void,
): Promise<void> {
  const closing = closingSignal(machine)
  let release: (() => void) | undefined
  let given: Given | undefined
  for (let failures = 0; !closing.aborted; ) {
    const team = teamsIfReadable(machine).find((each) => each.address === address)
    if (!team) break
    const began = performance.now()
    try {
      release ??= tryFileLock(join(knosHome(machine), 'locks', `watch-${address}`))
      const before = given
      if (release) given = await nextGiven(machine, team, before)
      else await pause(machine, STAND_BY_MS)
      failures = 0
      if (given && given !== before) onChange(given, before)
    } catch (error) {
      given = undefined
      // So that no question waits for a hub that is known to be silent.
      if (errorCode(error) === 'unreachable' && performance.now() - began > SECOND && !closing.aborted)
        noteMiss(machine, address)
      const longest = REFUSALS.includes(errorCode(error)) ? RETRY_MS.refused : RETRY_MS.longest
      await restUnlessReached(machine, team, Math.min(RETRY_MS.first * 2 ** failures++, longest))
    }
  }
  release?.()
}

/** A wait that does not hold the process, and ends when that is closing. */
export function pause(machine: Machine, milliseconds: number): Promise<unknown> {
  return sleep(milliseconds, undefined, { ref: false, signal: closingSignal(machine) }).catch(() => {})
}

/** Returns `last` itself if the hub was waited for, and nothing changed. */
async function nextGiven(machine: Machine, team: Team, last: Given | undefined): Promise<Given | undefined> {
  const { pin, given } = cachedOf(machine, team)
  // With the pin in hand, waiting asks the chain nothing.
  const waiting =
    last && given && machine.now() - last.checkedAt < CHECK_AGAIN_MS ? { after: last.version, pin } : {}
  return (await refreshGiven(machine, team, { ...waiting, signal: closingSignal(machine) })) ?? last
}

/** A command that reaches the hub meanwhile, such as `join` with a new code, ends the rest. */
async function restUnlessReached(machine: Machine, team: Team, milliseconds: number): Promise<void> {
  const checkedAt = (): number | undefined => cachedOf(machine, team).given?.checkedAt
  const before = checkedAt()
  for (let left = milliseconds; left > 0 && !closingSignal(machine).aborted; left -= STAND_BY_MS) {
    await pause(machine, Math.min(left, STAND_BY_MS))
    if ((checkedAt() ?? before) !== before) return
  }
}
