import { type Address, formatEther, type Hex } from 'viem'
import { estimateFeesPerGas, estimateGas, getTransactionCount } from 'viem/actions'
import { KnosError } from '../errors'
import { broadcast, senderOf, signAttempt } from './attempt'
import { awaitOutcome, type Outcome } from './await-outcome'
import { balanceOf } from './balance'
import type { Chain } from './chain'
import { readPinned } from './fresh'
import { transactionUrl } from './network-choice'
import { dropAttempt, nextNonce } from './outbox'
import { leftAfterFees, type Payer } from './payer'

export type SendOptions = {
  /** Left out to create a contract. */
  to?: Address
  data: Hex
  /** Wei to send along. A payer that spends all works out its own. */
  value?: bigint
  /** The least gas to offer, whatever the estimate. */
  minGas?: bigint
}

/** Refusals that mean the node has this transaction or another with its nonce. Waiting tells which. */
const IN_FLIGHT = /already known|known transaction|nonce|replacement|revert|out of gas/i

/**
 * Signs, records and broadcasts a transaction, and returns its successful receipt, or that another took its
 * nonce. Throws if it reverts or is still pending. The caller holds the wallet's turn.
 */
export async function sendTransaction(
  chain: Chain,
  account: Payer,
  { to, data, value = 0n, minGas = 0n }: SendOptions,
): Promise<Outcome> {
  const { client, outbox } = chain
  const { address, spendsAll } = account
  const balance = await balanceOf(chain, address)
  if (balance.wei <= value) throw unfunded(chain, address, balance, value)
  // Any value at all costs the same gas, and the whole of it is not known until the gas is.
  const trial = { account: address, to, data, value: spendsAll ? 1n : value || undefined }
  // Pinned one by one: each may meet a node that is behind, and is then asked again alone.
  const [{ value: estimate }, { value: mined }, pending, fees] = await Promise.all([
    readPinned(chain, (blockNumber) => estimateGas(client, { ...trial, blockNumber, prepare: false })),
    readPinned(chain, (blockNumber) => getTransactionCount(client, { address, blockNumber })),
    // A transaction queued behind one that spends all could never be paid for, so the two compete instead.
    spendsAll ? 0 : getTransactionCount(client, { address, blockTag: 'pending' }),
    estimateFeesPerGas(client),
  ])
  const padded = (estimate * 5n) / 4n
  const gas = padded > minGas ? padded : minGas
  const spare =
    spendsAll || value > 0n
      ? await leftAfterFees(chain, balance.wei, { data, gas, ...fees })
      : balance.wei - gas * fees.maxFeePerGas
  if (spare < value) throw unfunded(chain, address, balance, value)

  const nonce = Math.max(mined, pending, nextNonce(outbox, senderOf(chain, address)))
  const attempt = await signAttempt(chain, account, {
    to,
    data,
    value: spendsAll ? spare : value,
    gas,
    nonce,
    ...fees,
  })
  const refusal = await broadcast(chain, attempt)
  if (refusal && !IN_FLIGHT.test(refusal)) {
    // Should it land after all, it can only take the place of the next one, which reuses its nonce.
    dropAttempt(outbox, attempt.hash)
    if (/insufficient funds|enough funds/i.test(refusal)) throw unfunded(chain, address, balance, value)
    throw new KnosError('transaction_refused', `The node refused the transaction (${refusal}).`, {
      hint: 'Run the command again, or give another node with --rpc-url.',
    })
  }

  const outcome = await awaitOutcome(chain, [attempt], { address, account })
  if (outcome.status === 'replaced' || outcome.receipt.status === 'success') return outcome
  const hash = outcome.receipt.transactionHash
  const page = transactionUrl(chain.name, hash)
  throw new KnosError(
    'transaction_reverted',
    `Transaction ${hash} reverted, and changed nothing on the chain.`,
    { hint: `Run the command again.${page ? ` The reason is at ${page}` : ''}` },
  )
}

/** Sends a transaction as `sendTransaction` does, and returns where it landed. Throws if another took its place. */
export async function sendOrThrow(
  chain: Chain,
  account: Payer,
  options: SendOptions,
): Promise<{ transaction: Hex; blockNumber: number }> {
  const outcome = await sendTransaction(chain, account, options)
  if (outcome.status === 'replaced') throw replaced('Run the command again.')
  const { transactionHash, blockNumber } = outcome.receipt
  return { transaction: transactionHash, blockNumber: Number(blockNumber) }
}

/** Returns the error for a transaction whose nonce another one took. */
export function replaced(hint: string): KnosError {
  return new KnosError(
    'transaction_replaced',
    'Another transaction from this wallet replaced the one knos sent.',
    { hint },
  )
}

function unfunded(
  { name, faucet }: Chain,
  address: Address,
  { eth }: { eth: string },
  value: bigint,
): KnosError {
  const needed = value > 0n ? `${formatEther(value)} ETH and the fee` : 'the fee'
  return new KnosError(
    'unfunded',
    `Wallet ${address} has ${eth} ETH on ${name}, too little for ${needed}, so nothing was sent.`,
    {
      hint: faucet
        ? `Get free test ETH for that address at ${faucet} and run the command again.`
        : 'Send a little ETH to that address and run the command again.',
    },
  )
}
