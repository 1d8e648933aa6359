import {
  type CreateTeamParameters,
  type CreateTeamResult,
  createTeam,
} from '../../../actions/teams/create-team'
import { type Body, outcome } from '../../command'
import { blocks, indent } from '../../render/layout'
import { withReceipt } from '../../render/teams'
import type { Style } from '../../terminal'

export const body: Body<Omit<CreateTeamParameters, 'name'>> = async ({
  context,
  args: [name = ''],
  options,
  terminal,
}) => outcome(await createTeam(context, { ...options, name, onStep: (step) => terminal.step(step) }), render)

function render(made: CreateTeamResult, style: Style): string {
  const name = style.bold(made.name)
  const said = made.transaction
    ? `Made the team ${name}, with you as its admin.`
    : `This wallet had made ${name} already, and this machine now knows it.`
  return blocks(
    withReceipt(said, made, style, [['address', made.address]]),
    made.deployments.length > 0 &&
      made.explorerUrl !== null &&
      'This also deployed contracts. Run `knos network verify --teams`, so that the explorer shows their read tabs.',
    `Next, keep \`knos serve\` running here, since a new team's hub is its founder's machine. Then:\n${indent(style.cyan('knos team invite <name>...'))}`,
  )
}
