import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import type { TeamFlags } from '../../sharing/teams/choose-team'
import { chooseTeam } from '../../sharing/teams/choose-team'
import { updateTeam } from '../../sharing/teams/team-records'
import type { TeamView } from '../../sharing/teams/team-view'
import { teamView } from '../../sharing/teams/team-view'

export type MuteTeamParameters = TeamFlags & { muted: boolean }

export type MuteTeamResult = TeamView & { muted: boolean }

/** Stops or resumes sending this machine's questions to a team's hub unasked. `from` still reaches it, and shares go on. */
export async function muteTeam(
  context: Context,
  { muted, ...flags }: MuteTeamParameters,
): Promise<MuteTeamResult> {
  requireOwner(context, 'mute a team')
  const team = chooseTeam(context.machine, flags)
  updateTeam(context.machine, team, () => ({ muted }))
  return { ...teamView(team), muted }
}
