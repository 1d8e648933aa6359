import type { Context } from '../access/context'
import { errorCode, toKnosError } from '../errors'
import { askTimeoutOf } from '../remote/ask-timeout'
import { callHub } from '../remote/hub/call-hub'
import { hubInTime } from '../remote/hub/hub-in-time'
import type { RequestOf } from '../remote/hub/routes'
import type { Pin } from '../sharing/teams/team-cache'
import type { Team } from '../sharing/teams/team-records'

/** Tells a team's hub that something ended at a block. If it cannot be told, the person is told what that means. */
export async function tellHub(
  { machine, onNotice }: Context,
  team: Team,
  notice: RequestOf<'notice'>,
  pin?: Pin,
): Promise<boolean> {
  try {
    await hubInTime(machine, team, askTimeoutOf(machine.env), (signal) =>
      callHub(machine, team, 'notice', notice, { signal, pin }),
    )
    return true
  } catch (error) {
    // With no hub there is nobody to serve it, and a former hub has just erased it.
    if (!['no_hub', 'not_hub', 'not_member'].includes(errorCode(error)))
      onNotice(
        `${team.name}'s hub could not be told, and will see it on the chain within 30 seconds. ${toKnosError(error).message}`,
      )
    return false
  }
}
