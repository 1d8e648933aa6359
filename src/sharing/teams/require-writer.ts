import { withChain } from '../../chain/chain'
import type { NetworkChoice } from '../../chain/network-choice'
import type { Roster } from '../../chain/teams/read-roster'
import { roleOn } from '../../chain/teams/read-roster'
import { findWallet } from '../../chain/wallet/wallet'
import { KnosError } from '../../errors'
import type { Machine } from '../../machine'
import { refreshRoster } from './refresh-roster'
import type { Team } from './team-records'

/** Returns a team's roster. Throws unless this machine's wallet may share with it on this network. */
export async function requireWriter(machine: Machine, team: Team, network: NetworkChoice): Promise<Roster> {
  if (team.network.name !== network.name)
    throw new KnosError(
      'other_network',
      `${team.name} is on ${team.network.name}, and this repo shares on ${network.name}.`,
      {
        hint: `Run \`knos network use ${team.network.name}\` to switch.`,
      },
    )
  const roster = await withChain(machine, network, (chain) => refreshRoster(chain, team))
  const role = roleOn(roster, findWallet(machine)?.address)
  if (role === 'writer' || role === 'admin') return roster
  throw new KnosError(
    'not_a_writer',
    `This wallet is ${role ? `a ${role}` : 'not a member'} of ${team.name}, so it cannot share with it.`,
    {
      hint: 'Ask an admin to make it a writer.',
    },
  )
}
