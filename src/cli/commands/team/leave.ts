import { type LeaveTeamResult, leaveTeam } from '../../../actions/teams/leave-team'
import type { NetworkFlags } from '../../../chain/network-choice'
import { type Body, outcome } from '../../command'
import { blocks, indent } from '../../render/layout'
import { withReceipt } from '../../render/teams'
import type { Style } from '../../terminal'

export const body: Body<NetworkFlags> = async ({ context, args: [team], options, terminal }) =>
  outcome(await leaveTeam(context, { ...options, team, onStep: (step) => terminal.step(step) }), render)

function render(left: LeaveTeamResult, style: Style): string {
  const said = `Left ${style.bold(left.team)}.`
  return blocks(
    left.transaction ? withReceipt(said, left, style) : said,
    left.unshare !== null &&
      `What you shared with the team is still shared. To take it back:\n${indent(style.cyan(left.unshare))}`,
  )
}
