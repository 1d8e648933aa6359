import { type Address, formatEther } from 'viem'
import { getBalance } from 'viem/actions'
import type { Chain } from './chain'
import { readPinned } from './fresh'

/** Returns what an address holds, in wei and as a decimal number of ETH. */
export async function balanceOf(chain: Chain, address: Address): Promise<{ wei: bigint; eth: string }> {
  const { value: wei } = await readPinned(chain, (blockNumber) =>
    getBalance(chain.client, { address, blockNumber }),
  )
  return { wei, eth: formatEther(wei) }
}
