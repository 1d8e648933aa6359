import { type SetTeamRoleResult, setTeamRole } from '../../../actions/teams/set-team-role'
import type { TeamFlags } from '../../../sharing/teams/choose-team'
import { type Body, outcome } from '../../command'
import { person } from '../../render/sharing'
import { roleAndTerm, withReceipt } from '../../render/teams'
import type { Style } from '../../terminal'

export const body: Body<TeamFlags & { for?: string }> = async ({
  context,
  args: [who = '', role = ''],
  options,
  terminal,
}) => {
  const parameters = { ...options, who, role, duration: options.for }
  return outcome(await setTeamRole(context, { ...parameters, onStep: (step) => terminal.step(step) }), render)
}

function render(changed: SetTeamRoleResult, style: Style): string {
  const { team, member, role, expiresAt } = changed
  const said = `In ${style.bold(team)}, ${person(member.address, member.name)} is ${roleAndTerm(role, expiresAt)}.`
  return withReceipt(said, changed, style)
}
