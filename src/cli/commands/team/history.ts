import {
  type TeamHistoryParameters,
  type TeamHistoryResult,
  teamHistory,
} from '../../../actions/teams/team-history'
import { type Body, outcome } from '../../command'
import { table } from '../../render/layout'
import { person } from '../../render/sharing'
import type { Style } from '../../terminal'

export const body: Body<TeamHistoryParameters> = async ({ context, options }) =>
  outcome(await teamHistory(context, options), render)

function render({ spells }: TeamHistoryResult, { dim }: Style): string {
  if (spells.length === 0) return 'The team had nobody in it then.'
  const rows = spells.map(({ address, name, role, from, until }) => [
    person(address, name),
    role,
    from,
    until ?? '',
  ])
  return table([['who', 'role', 'from', 'until'].map(dim), ...rows])
}
