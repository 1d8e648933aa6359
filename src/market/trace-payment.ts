import { type Address, getAbiItem, type Hex, isAddressEqual, parseEventLogs } from 'viem'
import { getBlock, getLogs, getTransactionReceipt, readContract } from 'viem/actions'
import { abi } from '../chain/artifacts/test-token'
import type { Chain } from '../chain/chain'
import { type Head, readPinned } from '../chain/fresh'
import { LOCAL } from '../chain/network-choice'
import type { SignedTransfer } from './protocol'

type Authorization = SignedTransfer['authorization']

/**
 * What the chain says of a payment. It is void once it has expired unused, or was cancelled or spent elsewhere,
 * and unknown while its nonce is spent and the node shows no transaction that did it.
 */
export type Trace =
  | { state: 'settled'; transaction: Hex }
  | { state: 'unused'; block: number }
  | { state: 'void' }
  | { state: 'unknown' }

/** Public RPCs refuse a wider range of logs. */
const PAGE_BLOCKS = 200
const MAX_PAGES = 50
const SPENDING_EVENTS = ['AuthorizationUsed', 'AuthorizationCanceled'] as const

/** Returns whether a payment's nonce is spent, and what its payer holds, at a fresh block. */
export async function readStanding(
  chain: Chain,
  token: Address,
  { from, nonce }: Authorization,
): Promise<{ head: Head; used: boolean; balance: bigint }> {
  const { head, value } = await readPinned(chain, (blockNumber) => {
    const at = { address: token, abi, blockNumber }
    return Promise.all([
      readContract(chain.client, { ...at, functionName: 'authorizationState', args: [from, nonce] }),
      readContract(chain.client, { ...at, functionName: 'balanceOf', args: [from] }),
    ])
  })
  return { head, used: value[0], balance: value[1] }
}

/**
 * Returns what became of a payment that was unused at block `since`. A spent nonce proves nothing, as the
 * payer can cancel it or sign it over to somebody else: only a receipt with the transfer counts.
 */
export async function tracePayment(
  chain: Chain,
  token: Address,
  payment: Authorization,
  since: number,
): Promise<Trace> {
  const { head, used } = await readStanding(chain, token, payment)
  if (!used)
    return head.timestamp < BigInt(payment.validBefore)
      ? { state: 'unused', block: head.blockNumber }
      : { state: 'void' }

  const last = Math.min(head.blockNumber, since + PAGE_BLOCKS * MAX_PAGES)
  for (let first = since + 1; first <= last; first += PAGE_BLOCKS) {
    const range = [first, Math.min(first + PAGE_BLOCKS - 1, last)] as const
    for (const hash of await candidates(chain, token, payment, range)) {
      const found = await traceIn(chain, token, payment, hash)
      if (found) return found
    }
  }
  // A node that is behind gives no logs and no error. Calling that void would make the buyer pay twice.
  return { state: 'unknown' }
}

async function candidates(
  { client, name }: Chain,
  token: Address,
  { from, nonce }: Authorization,
  [first, last]: readonly [number, number],
): Promise<Hex[]> {
  // The embedded chain has no index of logs, and one transaction a block.
  if (name === LOCAL) {
    const numbers = Array.from({ length: last - first + 1 }, (_, index) => BigInt(first + index))
    const blocks = await Promise.all(numbers.map((blockNumber) => getBlock(client, { blockNumber })))
    return blocks.flatMap(({ transactions }) => transactions)
  }
  const logs = await Promise.all(
    SPENDING_EVENTS.map((name) =>
      getLogs(client, {
        address: token,
        event: getAbiItem({ abi, name }),
        args: { authorizer: from, nonce },
        fromBlock: BigInt(first),
        toBlock: BigInt(last),
      }),
    ),
  )
  return logs.flat().map(({ transactionHash }) => transactionHash)
}

/** Returns what one transaction did with the payment, or undefined if it did not spend its nonce. */
async function traceIn(
  { client }: Chain,
  token: Address,
  payment: Authorization,
  hash: Hex,
): Promise<Trace | undefined> {
  const { logs } = await getTransactionReceipt(client, { hash })
  const events = parseEventLogs({ abi, logs: logs.filter(({ address }) => isAddressEqual(address, token)) })
  const use = events.findIndex(
    (event) =>
      (event.eventName === 'AuthorizationUsed' || event.eventName === 'AuthorizationCanceled') &&
      event.args.authorizer === payment.from &&
      event.args.nonce === payment.nonce,
  )
  if (use < 0) return undefined
  // One transaction can carry many payments, so the transfer must be the one that follows this nonce.
  const transfer = events
    .slice(use)
    .find((event) => event.eventName === 'Transfer' && event.args.from === payment.from)
  const paid =
    events[use]?.eventName === 'AuthorizationUsed' &&
    transfer?.eventName === 'Transfer' &&
    transfer.args.to === payment.to &&
    transfer.args.value === BigInt(payment.value)
  return paid ? { state: 'settled', transaction: hash } : { state: 'void' }
}
