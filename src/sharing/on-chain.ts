import type { Address, Hex } from 'viem'
import { address as contract } from '../chain/artifacts/knos-access'
import { explorerUrl, networkFacts, transactionUrl } from '../chain/network-choice'
import type { Landed } from '../chain/write-grants'

/** Where grants live. `contractUrl` is the explorer's read tab, on a network that has one. */
export type Whereabouts = { network: string; chainId: number; contract: Address; contractUrl: string | null }

/** A transaction, with its explorer page. Both are null if nothing had to be sent. */
export type Sent = { transaction: Hex | null; blockNumber: number; explorerUrl: string | null }

/** Returns where the grants on a network live. */
export function whereabouts(network: string): Whereabouts {
  const contractUrl = explorerUrl(network, `address/${contract}#readContract`)
  return { network, chainId: networkFacts(network).chainId, contract, contractUrl }
}

/** Returns a transaction as results report it. */
export function sentOn(network: string, { transaction, blockNumber }: Landed): Sent {
  return { transaction, blockNumber, explorerUrl: transactionUrl(network, transaction) }
}
