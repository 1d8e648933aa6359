import type { LocalContext } from '../access/admit'
import type { NetworkChoice, NetworkFlags } from '../chain/network-choice'
import { listPeers } from './machine-database'
import { repoNetwork } from './repo-here'
import { listTeams } from './teams/team-records'

/** Returns the repo's network. Where it has no RPC of its own, the one that was given to `join` serves. */
export function networkHere(context: LocalContext, flags: NetworkFlags): NetworkChoice {
  const choice = repoNetwork(context, flags)
  if (choice.rpcUrls.length > 0) return choice
  const joined = [
    ...listPeers(context.machine).flatMap(({ networks }) => networks),
    ...listTeams(context.machine).map(({ network }) => network),
  ]
  return joined.find(({ name }) => name === choice.name) ?? choice
}
