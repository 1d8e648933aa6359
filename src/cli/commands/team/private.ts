import type { TeamPrivateParameters, TeamPrivateResult } from '../../../actions/teams/team-private'
import { teamPrivate } from '../../../actions/teams/team-private'
import type { Body } from '../../command'
import { outcome } from '../../command'
import { blocks, section } from '../../render/layout'
import type { Style } from '../../terminal'

export const body: Body<TeamPrivateParameters> = async ({ context, args: [rule], options, terminal }) =>
  outcome(await teamPrivate(context, { ...options, rule, onStep: (step) => terminal.step(step) }), render)

function render({ team, rules, transaction, explorerUrl }: TeamPrivateResult, style: Style): string {
  return blocks(
    rules.length > 0
      ? section(`Kept out of all that members share with ${team}`, rules.join('\n'), style)
      : `${team} has no private rules.`,
    transaction ? style.dim(explorerUrl ?? transaction) : undefined,
  )
}
