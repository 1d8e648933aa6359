import { type Address, type TransactionReceipt, zeroHash } from 'viem'
import { getBlockNumber, getTransactionCount, getTransactionReceipt } from 'viem/actions'
import { KnosError } from '../errors'
import { broadcast, raiseFee, senderOf } from './attempt'
import type { Chain } from './chain'
import { type Attempt, recordSpent } from './outbox'
import { pauseAfter } from './patience'
import type { Payer } from './payer'

export type Outcome = { status: 'mined'; receipt: TransactionReceipt } | { status: 'replaced' }

export type AwaitOutcomeOptions = {
  address: Address
  /** Given where the key is at hand, to raise the fee of a slow transaction. */
  account?: Payer
  /** Milliseconds. */
  timeout?: number
}

/** Each command raises the fee at most this often, so a stalled chain cannot drain the wallet. */
const MAX_RAISES = 3

/**
 * Returns what became of one nonce, given every transaction signed for it, and records the block. Meanwhile
 * it broadcasts again in case of a drop. viem's own wait would take a cancellation's receipt for ours.
 */
export async function awaitOutcome(
  chain: Chain,
  signed: Attempt[],
  { address, account, timeout = chain.patience.receipt }: AwaitOutcomeOptions,
): Promise<Outcome> {
  const { patience, outbox } = chain
  const attempts = [...signed]
  const newest = (): Attempt => attempts.at(-1) as Attempt
  const { nonce } = newest()
  const started = performance.now()
  let broadcastAt = 0
  let spent: { block: number; seenAt: number } | undefined

  for (let tries = 1; ; tries++) {
    const receipt = await findReceipt(chain, attempts)
    const waited = performance.now() - started
    if (receipt) {
      recordSpent(outbox, senderOf(chain, address), { nonce, block: Number(receipt.blockNumber) })
      return { status: 'mined', receipt }
    }
    // The node that shows the nonce spent may be ahead of the one asked for the receipt, so give that time.
    if (spent && waited - spent.seenAt > patience.request / 2) {
      recordSpent(outbox, senderOf(chain, address), { nonce, block: spent.block })
      return { status: 'replaced' }
    }
    if (waited > timeout)
      throw new KnosError(
        'transaction_pending',
        `Transaction ${newest().hash} is not mined yet, and may still be.`,
        { hint: 'Run the command again, or `knos grants`: either one settles it.' },
      )

    if (!spent && waited - broadcastAt > patience.rebroadcast) {
      const block = await blockThatSpent(chain, address, nonce).catch(() => undefined)
      const raises = attempts.length - signed.length
      if (block !== undefined) spent = { block, seenAt: waited }
      else {
        if (account && raises < MAX_RAISES && waited > patience.raise * (raises + 1))
          attempts.push(await raiseFee(chain, account, newest()).catch(newest))
        // A wallet too poor for the raised fee can still afford an earlier offer.
        for (const attempt of attempts.toReversed()) if (!(await broadcast(chain, attempt))) break
        broadcastAt = waited
      }
    }
    await pauseAfter(patience, tries)
  }
}

async function findReceipt({ client }: Chain, attempts: Attempt[]): Promise<TransactionReceipt | undefined> {
  for (const { hash } of attempts.toReversed()) {
    // Once a transaction is in flight, a failed request is no verdict on it.
    const receipt = await getTransactionReceipt(client, { hash }).catch(() => undefined)
    // Some nodes give a receipt early, before there is a block.
    if (receipt?.blockHash && receipt.blockHash !== zeroHash) return receipt
  }
  return undefined
}

async function blockThatSpent(
  { client }: Chain,
  address: Address,
  nonce: number,
): Promise<number | undefined> {
  const blockNumber = await getBlockNumber(client)
  return (await getTransactionCount(client, { address, blockNumber })) > nonce
    ? Number(blockNumber)
    : undefined
}
