import type { Machine } from '../machine'
import { unaskedTimeoutOf } from '../remote/ask-timeout'
import { hubInTime } from '../remote/hub/hub-in-time'
import { requireNotResting } from '../remote/in-time'
import type { Repo } from '../repo/find-repo'
import { cloneMarks } from '../sharing/teams/clone-marks'
import { sharesRepo } from '../sharing/teams/team-cache'
import type { Team } from '../sharing/teams/team-records'
import { isStale } from './is-stale'
import { refreshGiven } from './refresh-given'

/** Asks the hubs that may have something for a repo for their news, and waits no longer than a question would. */
export async function refreshBriefly(
  machine: Machine,
  teams: readonly Team[],
  repo: Repo | undefined,
): Promise<void> {
  const refreshes = teams.map(async (team) => {
    const isShared = !repo || sharesRepo(machine, team, await cloneMarks(machine, team, repo))
    if (!isShared && !isStale(machine, team)) return
    requireNotResting(machine, team.address)
    await hubInTime(machine, team, unaskedTimeoutOf(machine.env), (signal) =>
      refreshGiven(machine, team, { signal }),
    )
  })
  await Promise.allSettled(refreshes)
}
