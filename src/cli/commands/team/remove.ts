import {
  type RemoveFromTeamParameters,
  type RemoveFromTeamResult,
  removeFromTeam,
} from '../../../actions/teams/remove-from-team'
import { counted } from '../../../text/phrases'
import { type Body, outcome } from '../../command'
import { blocks, lines } from '../../render/layout'
import { person } from '../../render/sharing'
import { withReceipt } from '../../render/teams'
import type { Style } from '../../terminal'

export const body: Body<Omit<RemoveFromTeamParameters, 'who'>> = async ({
  context,
  args: [who = ''],
  options,
  terminal,
}) =>
  outcome(await removeFromTeam(context, { ...options, who, onStep: (step) => terminal.step(step) }), render)

function render(ended: RemoveFromTeamResult, style: Style): string {
  const { team, member, dropped, wasHub, withdrawn, refunded } = ended
  const said = lines(
    member !== null && `${person(member.address, member.name)} is no longer in ${style.bold(team)}.`,
    withdrawn.length > 0 && `Withdrew ${counted(withdrawn.length, 'invite')} to ${style.bold(team)}.`,
  )
  const back =
    refunded === '0'
      ? 'nothing: only the wallet that made an invite can take back what is left'
      : `${refunded} ETH`
  return blocks(
    withReceipt(said, ended, style, [['came back', withdrawn.length > 0 ? back : null]]),
    member !== null &&
      (dropped
        ? 'What they had shared no longer counts.'
        : 'Whatever they shared stays until they unshare it. Add --drop to end that too.'),
    wasHub && 'The team now has no hub. Name one with `knos team role <who> hub`.',
  )
}
