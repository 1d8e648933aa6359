import type { NetworkChoice } from '../chain/network-choice'
import type { Machine } from '../machine'
import { withEveryProject } from '../project/every-project'
import { listShares } from '../store/access/shares'
import { keptNetwork, networkFor } from './kept-network'

/** Returns the network of each project in which a wallet has an active share. */
export function networksInUse(machine: Machine, owner: `0x${string}`): Promise<NetworkChoice[]> {
  return withEveryProject(machine, (projects) =>
    projects
      .filter(({ access }) => listShares(access, { owner }).some(({ state }) => state === 'active'))
      .flatMap((project) => (keptNetwork(project) ? [networkFor(machine, project)] : [])),
  )
}
