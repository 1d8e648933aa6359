import {
  type Address,
  getAbiItem,
  type Hex,
  isAddressEqual,
  pad,
  parseEventLogs,
  TransactionReceiptNotFoundError,
  toEventSelector,
} from 'viem'
import { getBlock, getTransactionReceipt, readContract } from 'viem/actions'
import { abi } from '../chain/artifacts/test-token'
import { type Chain, rootCause } from '../chain/chain'
import { type Head, readPinned } from '../chain/fresh'
import { type BlockRange, transactionsInLogs } from '../chain/logs'
import { LOCAL } from '../chain/network-choice'
import { NodeRefusal } from '../chain/networks/network'
import { pauseAfter } from '../chain/patience'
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

/** How far to look. A payment lasts five minutes, which is 1,500 of Base's blocks. */
const MAX_BLOCKS = 10_000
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

  const range = { first: since + 1, last: Math.min(head.blockNumber, since + MAX_BLOCKS) }
  let deadline: number | undefined
  // The node that showed the nonce spent may be ahead of those asked for the logs and the receipt.
  for (let tries = 1; ; tries++) {
    const isLastTry = deadline !== undefined && performance.now() > deadline
    const found = await findSpending(chain, token, payment, range).catch((error: unknown) => {
      if (isLastTry || !(rootCause(error) instanceof NodeRefusal)) throw error
    })
    if (found) return found
    // A node that is behind may give no logs and no error. Calling that void would make the buyer pay twice.
    if (isLastTry) return { state: 'unknown' }
    deadline ??= performance.now() + chain.patience.request
    chain.network.rotate()
    await pauseAfter(chain.patience, tries)
  }
}

async function findSpending(
  chain: Chain,
  token: Address,
  payment: Authorization,
  range: BlockRange,
): Promise<Trace | undefined> {
  for await (const hash of candidates(chain, token, payment, range)) {
    const found = await traceIn(chain, token, payment, hash)
    if (found) return found
  }
  return undefined
}

async function* candidates(
  chain: Chain,
  token: Address,
  { from, nonce }: Authorization,
  range: BlockRange,
): AsyncGenerator<Hex> {
  if (chain.name !== LOCAL) {
    const events = SPENDING_EVENTS.map((name) => toEventSelector(getAbiItem({ abi, name })))
    const topics = [events, pad(from.toLowerCase() as Hex), nonce]
    return yield* transactionsInLogs(chain, { address: token, topics, ...range })
  }
  // The embedded chain has no index of logs, and one transaction a block.
  for (let number = range.first; number <= range.last; number++)
    yield* (await getBlock(chain.client, { blockNumber: BigInt(number) })).transactions
}

/** Returns what one transaction did with the payment, or undefined if the node shows no use of its nonce. */
async function traceIn(
  { client }: Chain,
  token: Address,
  payment: Authorization,
  hash: Hex,
): Promise<Trace | undefined> {
  const { logs } = await getTransactionReceipt(client, { hash }).catch((error: unknown) => {
    if (error instanceof TransactionReceiptNotFoundError) return { logs: [] }
    throw error
  })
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
