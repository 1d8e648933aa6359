import { findWallet } from '../../chain/wallet/wallet'
import type { Machine } from '../../machine'
import type { Team } from '../../sharing/teams/team-records'
import { inTime } from '../in-time'
import { keptAccount } from '../kept-account'

/** Runs some calls to a team's hub, and waits for them no longer than `timeout`. */
export function hubInTime<Result>(
  machine: Machine,
  team: Team,
  timeout: number,
  calls: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController()
  // Before the clock starts, since it is not the hub that is slow to unlock.
  if (findWallet(machine)) keptAccount(machine)
  return inTime(machine, team.address, calls(controller.signal), {
    timeout,
    cutOff: () => controller.abort(),
  })
}
