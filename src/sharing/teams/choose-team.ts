import { chooseNetwork, type NetworkFlags } from '../../chain/network-choice'
import { KnosError } from '../../errors'
import type { Machine } from '../../machine'
import { findKnown } from '../known-people'
import { listTeams, type Team } from './team-records'

/** With one team on the machine, it need not be named. */
export type TeamFlags = NetworkFlags & { team?: string | undefined }

/** Returns the machine's team of this name or address, if it has one. */
export function teamCalled(machine: Machine, typed: string): Team | undefined {
  return findKnown(listTeams(machine), typed)[0]
}

/** Returns the team that a command means, with the RPC to reach it by. */
export function chooseTeam(machine: Machine, flags: TeamFlags): Team {
  const teams = listTeams(machine)
  const [team, another] = flags.team === undefined ? teams : findKnown(teams, flags.team)
  if (teams.length === 0)
    throw new KnosError('no_team', 'This machine is in no team.', {
      hint: 'Run `knos join <code>` with an invite, or `knos team create <name>`.',
    })
  const names = teams.map(({ name }) => name).join(', ')
  if (!team)
    throw new KnosError('no_team', 'This machine is not in that team.', { hint: `It is in: ${names}.` })
  if (another)
    throw new KnosError('usage', 'This machine is in more than one team.', {
      hint: `Add --team and one of: ${names}.`,
    })

  const network = chooseNetwork({
    network: flags.network,
    rpcUrl: flags.rpcUrl,
    env: machine.env,
    kept: team.network,
  })
  if (network.name === team.network.name) return { ...team, network }
  throw new KnosError('other_network', `${team.name} is on ${team.network.name}, not ${network.name}.`, {
    hint: 'Leave out --network.',
  })
}
