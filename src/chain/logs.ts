import { type Address, type Hex, numberToHex } from 'viem'
import type { Chain } from './chain'
import { NodeRefusal } from './networks/network'

export type BlockRange = { first: number; last: number }
export type LogFilter = BlockRange & { address: Address; topics: (Hex | Hex[])[] }

/** Blocks in one request. Base's public RPC allows the first, and some providers' free plans only 10 or 5. */
const PAGE_WIDTHS = [200, 50, 10, 5, 1]

/**
 * Yields the transaction of each matching log, oldest first. Nodes refuse a range that is too wide, or past
 * their head, each in its own words, so any refusal narrows the page. That of a single block is thrown.
 */
export async function* transactionsInLogs(
  { network }: Chain,
  { first, last, ...filter }: LogFilter,
): AsyncGenerator<Hex> {
  let [width = 1] = PAGE_WIDTHS
  for (let from = first; from <= last; ) {
    const to = Math.min(from + width - 1, last)
    const params = [{ ...filter, fromBlock: numberToHex(from), toBlock: numberToHex(to) }]
    try {
      const logs = (await network.request({ method: 'eth_getLogs', params })) as { transactionHash: Hex }[]
      yield* logs.map(({ transactionHash }) => transactionHash)
      from = to + 1
    } catch (error) {
      const narrower = PAGE_WIDTHS.find((each) => each <= to - from)
      if (!(error instanceof NodeRefusal) || narrower === undefined) throw error
      width = narrower
    }
  }
}
