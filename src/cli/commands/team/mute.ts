import { muteTeam } from '../../../actions/teams/mute-team'
import type { TeamFlags } from '../../../sharing/teams/choose-team'
import type { Body } from '../../command'
import { outcome } from '../../command'

export const mute = (muted: boolean): { body: Body<TeamFlags> } => ({
  body: async ({ context, options }) =>
    outcome(await muteTeam(context, { team: options.team, muted }), ({ team }) =>
      muted
        ? `Questions no longer go to ${team} unless \`from\` names it. What you share, its claims and its instructions go on.`
        : `Questions in ${team}'s repos go to its hub again.`,
    ),
})
