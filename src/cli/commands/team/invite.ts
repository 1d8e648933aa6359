import {
  type InviteToTeamParameters,
  type InviteToTeamResult,
  inviteToTeam,
} from '../../../actions/teams/invite-to-team'
import { type Body, outcome } from '../../command'
import { blocks, indent, lines } from '../../render/layout'
import { roleAndTerm, withReceipt } from '../../render/teams'
import type { Style } from '../../terminal'

type Options = Omit<InviteToTeamParameters, 'names' | 'duration'> & { for?: string }

export const body: Body<Options> = async ({ context, args: names, options, terminal }) => {
  const parameters = { ...options, names, duration: options.for }
  return outcome(
    await inviteToTeam(context, { ...parameters, onStep: (step) => terminal.step(step) }),
    render,
  )
}

function render(made: InviteToTeamResult, style: Style): string {
  const { team, invites, funding, transaction } = made
  const said = `Invited ${invites.map(({ name }) => name).join(', ')} to ${style.bold(team)}.`
  return blocks(
    withReceipt(said, made, style, [['for their fees', transaction && `${funding} ETH each`]]),
    ...invites.map(({ name, role, code, replaces, repeated }) =>
      lines(
        `${style.bold(name)}, as ${roleAndTerm(role, null)}${repeated ? ' (the same code as before)' : ''}:`,
        indent(style.cyan(`knos join ${code}`)),
        replaces !== null && `Their old key ${replaces} is removed, and what it shared is dropped.`,
      ),
    ),
    'Send each line privately: a code admits whoever uses it first, and lapses seven days after it is made.',
  )
}
