import { networkFacts } from '../../chain/network-choice'
import type { Team } from './team-records'

/** Which team a result is about. */
export type TeamView = { team: string; address: string; network: string; chainId: number }

export function teamView({ name, address, network }: Team): TeamView {
  return { team: name, address, network: network.name, chainId: networkFacts(network.name).chainId }
}
