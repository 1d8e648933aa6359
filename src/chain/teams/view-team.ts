import { type Address, type Hex, zeroHash } from 'viem'
import { getCode, readContract } from 'viem/actions'
import { KnosError } from '../../errors'
import { isNickname } from '../../text/nickname'
import { abi, address as factory } from '../artifacts/knos-teams'
import type { Chain } from '../chain'
import { type Head, readPinned } from '../fresh'
import { unseal } from './seal'

/** A team's contract. Without the secret, its names stay sealed. */
export type TeamOnChain = { address: Address; secret?: Hex }

/** Where and when to call a team's views. */
export type TeamAt = { address: Address; blockNumber: bigint }

/** Returns whether KnosTeams made a contract. Any other could answer the same views with anything. */
export async function isTeamAt({ client }: Chain, { address, blockNumber }: TeamAt): Promise<boolean> {
  if (!(await getCode(client, { address: factory, blockNumber }))) return false
  return readContract(client, { abi, address: factory, functionName: 'isTeam', args: [address], blockNumber })
}

/** Returns what `read` makes of a team, all from one fresh block. Throws if there is no such team. */
export function viewTeam<Value>(
  chain: Chain,
  { address }: TeamOnChain,
  read: (at: TeamAt) => Promise<Value>,
): Promise<{ head: Head; value: Value }> {
  return readPinned(chain, async (blockNumber) => {
    if (await isTeamAt(chain, { address, blockNumber })) return read({ address, blockNumber })
    throw new KnosError('no_such_team', `There is no team at ${address} on ${chain.name}.`, {
      hint: 'Check the network and its RPC URL. If the team was made just now, try again in a minute.',
    })
  })
}

/** Returns a sealed name, if it opens. An admin can seal anything, so only a well-formed name counts. */
export function openName({ secret }: TeamOnChain, sealed: Hex): string | null {
  const name = secret ? unseal(secret, sealed) : null
  return name !== null && isNickname(name) ? name : null
}

/** Returns a hash that the contract leaves at zero when there is none. */
export function hashOrNull(hash: Hex): Hex | null {
  return hash === zeroHash ? null : hash
}
