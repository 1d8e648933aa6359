import { chooseNetwork, type NetworkChoice, type NetworkFlags } from '../../chain/network-choice'
import { keptNetwork, networkFor, type ProjectAccess } from '../kept-network'
import { teamCalled } from './choose-team'

/** Returns the repo's network. For a first share with a team, the network and RPC that `join` used are the default. */
export function networkToShareOn(
  repo: ProjectAccess,
  { reader, network, rpcUrl }: NetworkFlags & { reader: string },
): NetworkChoice {
  const { machine } = repo
  const team = keptNetwork(repo) ? undefined : teamCalled(machine, reader)
  if (!team) return networkFor(machine, repo, { network, rpcUrl })
  return chooseNetwork({ network, rpcUrl, env: machine.env, fallback: team.network })
}
