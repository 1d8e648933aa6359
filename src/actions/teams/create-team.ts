import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import type { NetworkFlags } from '../../chain/network-choice'
import { KnosError } from '../../errors'
import { fold } from '../../sharing/known-people'
import { networkHere } from '../../sharing/network-here'
import { type Sent, sentOn } from '../../sharing/on-chain'
import { makeTeam } from '../../sharing/teams/make-team'
import { isFitName, parseName } from '../../sharing/teams/names'
import { type TeamView, teamView } from '../../sharing/teams/team-view'

export type CreateTeamParameters = NetworkFlags & {
  name: string
  /** One's own name on the roster. The default is the user's name on this machine. */
  as?: string | undefined
  /** Told what is under way, for a spinner. */
  onStep?: (step: string) => void
}

/** `transaction` is null if this wallet had made the team already. */
export type CreateTeamResult = TeamView &
  Sent & {
    name: string
    /** The transactions that deployed contracts, if the network lacked any. */
    deployments: string[]
  }

/** Makes a team with this wallet as its admin and hub. For a name that the wallet has used, it restores that team. */
export async function createTeam(
  context: Context,
  parameters: CreateTeamParameters,
): Promise<CreateTeamResult> {
  requireOwner(context, 'create a team')
  const name = parseName(parameters.name, 'team')
  const { USER, USERNAME } = context.machine.env
  const usual = [USER, USERNAME, 'admin', 'founder'].find(
    (each) => each && isFitName(each) && fold(each) !== fold(name),
  )
  const founderName = parseName(parameters.as ?? usual ?? '', 'member')
  if (fold(founderName) === fold(name))
    throw new KnosError('name_taken', `${name} cannot mean both the team and you.`, {
      hint: 'Give another name with --as.',
    })
  const network = networkHere(context, parameters)
  const progress = parameters.onStep ?? (() => {})
  const { team, deployments, ...landed } = await makeTeam(context, { name, founderName, network, progress })
  return { name: team.name, ...teamView(team), ...sentOn(network.name, landed), deployments }
}
