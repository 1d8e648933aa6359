import { getContractAddress } from 'viem'
import { address as access } from './artifacts/knos-access'
import { address as teams } from './artifacts/knos-teams'
import accessSource from './artifacts/source.json'
import teamsSource from './artifacts/teams-source.json'

/** A deployed contract, with all that an explorer needs to build it again. */
export type ContractSource = { address: `0x${string}`; contract: string; compiler: string; input: object }

export const ACCESS_SOURCE: ContractSource = { ...accessSource, address: access }

/** The factory, and the code that every team runs, which is the first thing that the factory made. */
export const TEAM_SOURCES: readonly ContractSource[] = [
  { ...teamsSource, address: teams },
  {
    ...teamsSource,
    address: getContractAddress({ from: teams, nonce: 1n }),
    contract: 'contracts/KnosTeam.sol:KnosTeam',
  },
]
