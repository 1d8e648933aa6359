import { type JoinTeamParameters, type JoinTeamResult, joinTeam } from '../../../actions/teams/join-team'
import { type Body, outcome } from '../../command'
import { readInput } from '../../read-input'
import { blocks, indent } from '../../render/layout'
import { person } from '../../render/sharing'
import { roleAndTerm, withReceipt } from '../../render/teams'
import type { Style } from '../../terminal'

const MOST_BYTES = 100_000

export const body: Body<Omit<JoinTeamParameters, 'code'>> = async ({ context, args, options, terminal }) => {
  const hint = 'Pipe in the invite code, and nothing else.'
  // A code that was pasted with line breaks or spaces in it arrives as several arguments.
  const typed = args.join(' ')
  const code = typed === '-' ? await readInput('-', { cwd: context.cwd, maxBytes: MOST_BYTES, hint }) : typed
  return outcome(await joinTeam(context, { ...options, code, onStep: (step) => terminal.step(step) }), render)
}

function render(joined: JoinTeamResult, style: Style): string {
  const { team, role, expiresAt, member, memberName, only, transaction } = joined
  const said = `${transaction ? 'Joined' : 'Restored'} ${style.bold(team)} as ${roleAndTerm(role, expiresAt)}.`
  const next =
    role === 'hub' ? 'knos serve' : role === 'reader' ? 'knos ask <question>' : `knos share . --with ${team}`
  return blocks(
    withReceipt(said, joined, style, [
      ['you', person(member, memberName)],
      ['limited to', only && `${only.folders.join(', ')} in ${only.repo}`],
    ]),
    role === 'hub'
      ? `Members will send this machine what they share with ${team}, and their questions.`
      : `From now on, questions and claims in a repo that ${team} shares, and questions in no repo, also go to its hub; \`knos team mute\` stops the questions. None of your memory goes until you share it. The chain shows your address, your role and when you joined.`,
    `Next:\n${indent(style.cyan(next))}`,
  )
}
