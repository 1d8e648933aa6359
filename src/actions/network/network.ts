import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { withChain } from '../../chain/chain'
import { isDeployed } from '../../chain/deploy'
import { type NetworkFlags, rpcUrlsOf } from '../../chain/network-choice'
import { networkHere } from '../../sharing/network-here'
import { type Whereabouts, whereabouts } from '../../sharing/on-chain'

export type NetworkResult = Whereabouts & {
  /** The origin of each RPC URL. The rest often holds an API key. */
  rpc: string[]
  blockNumber: number
  deployed: boolean
}

/** Returns the network in use, after checking that it answers, is the right chain and is up to date. */
export async function network(context: Context, flags: NetworkFlags = {}): Promise<NetworkResult> {
  requireOwner(context, 'see the network')
  const choice = networkHere(context, flags)
  const { head, value: deployed } = await withChain(context.machine, choice, (chain) => isDeployed(chain))
  const rpc = rpcUrlsOf(choice).map((url) => new URL(url).origin)
  return { ...whereabouts(choice.name), rpc, blockNumber: head.blockNumber, deployed }
}
