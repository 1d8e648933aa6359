import {
  type Address,
  decodeFunctionResult,
  encodeAbiParameters,
  encodeFunctionData,
  type Hex,
  keccak256,
} from 'viem'
import { call } from 'viem/actions'
import { SECOND } from '../text/time'
import { abi, address as contract } from './artifacts/knos-access'
import type { Chain } from './chain'
import { isDeployed } from './deploy'
import { type Head, headFrom, readFresh } from './fresh'

/** The contract's `expiresAt` for a grant that does not expire. */
export const NEVER = 2n ** 64n - 1n

export type ChainGrant = {
  owner: Address
  reader: Address
  folderId: Hex
  role: Hex
  /** Seconds since the epoch, or null for never. */
  expiresAt: number | null
  /** `hasRole`, and not expired by this machine's clock either. */
  live: boolean
}

export type GrantsAtHead = { head: Head; deployed: boolean; grants: ChainGrant[] }

/** Keeps one `eth_call` well inside the gas that public nodes allow. */
const READERS_PER_CALL = 50

/** Returns the role that stands for one folder of one owner, as the contract's `roleFor` does. */
export function roleFor(owner: Address, folderId: Hex): Hex {
  return keccak256(encodeAbiParameters([{ type: 'address' }, { type: 'bytes32' }], [owner, folderId]))
}

/** Returns the grants from an owner to some readers, live or expired, in one `eth_call`. */
export async function readGrants(
  chain: Chain,
  owner: Address,
  readers: readonly Address[],
): Promise<GrantsAtHead> {
  const { head, results } = await callAtHead(
    chain,
    readers.map((reader) => encodeFunctionData({ abi, functionName: 'grantsOf', args: [owner, reader] })),
  )
  const grants = (results ?? []).flatMap((data, index) =>
    decodeFunctionResult({ abi, functionName: 'grantsOf', data }).map(
      ({ folderId, role, live, ...terms }) => {
        const expiresAt = terms.expiresAt === NEVER ? null : Number(terms.expiresAt)
        const inTime = expiresAt === null || chain.machine.now() < expiresAt * SECOND
        return { owner, reader: readers[index] as Address, folderId, role, expiresAt, live: live && inTime }
      },
    ),
  )
  return { head, deployed: results !== undefined, grants }
}

/** Returns every grant that an owner has made, from the contract's own lists. */
export async function readAllGrants(chain: Chain, owner: Address): Promise<GrantsAtHead> {
  const { head, results } = await callAtHead(chain, [
    encodeFunctionData({ abi, functionName: 'readersOf', args: [owner] }),
  ])
  const readers =
    results?.flatMap((data) => decodeFunctionResult({ abi, functionName: 'readersOf', data })) ?? []
  const grants: ChainGrant[] = []
  for (let from = 0; from < readers.length; from += READERS_PER_CALL)
    grants.push(...(await readGrants(chain, owner, readers.slice(from, from + READERS_PER_CALL))).grants)
  return { head, deployed: results !== undefined, grants }
}

/** Batches views with `head()`, so that the answer names the block it came from. No results: no contract. */
function callAtHead(chain: Chain, views: Hex[]): Promise<{ head: Head; results?: readonly Hex[] }> {
  const calls = [encodeFunctionData({ abi, functionName: 'head' }), ...views]
  const request = {
    to: contract,
    data: encodeFunctionData({ abi, functionName: 'multicall', args: [calls] }),
  } as const
  return readFresh(chain, async (blockTag) => {
    const { data } = await call(chain.client, { ...request, blockTag })
    if (!data) {
      // An empty answer names no block. If the contract does exist, it came from a node far behind.
      const { head, value: exists } = await isDeployed(chain)
      return { head: exists ? { blockNumber: -1, timestamp: head.timestamp } : head }
    }
    const [first = '0x', ...results] = decodeFunctionResult({ abi, functionName: 'multicall', data })
    return {
      head: headFrom(chain, decodeFunctionResult({ abi, functionName: 'head', data: first })),
      results,
    }
  })
}
