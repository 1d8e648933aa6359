import type { Address, Hex, LocalAccount } from 'viem'
import { estimateFeesPerGas, estimateGas, getTransactionCount } from 'viem/actions'
import { KnosError } from '../errors'
import { broadcast, senderOf, signAttempt } from './attempt'
import { awaitOutcome, type Outcome } from './await-outcome'
import { balanceOf } from './balance'
import type { Chain } from './chain'
import { readPinned } from './fresh'
import { transactionUrl } from './network-choice'
import { dropAttempt, nextNonce } from './outbox'

export type SendOptions = {
  /** Left out to create a contract. */
  to?: Address
  data: Hex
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
  account: LocalAccount,
  { to, data, minGas = 0n }: SendOptions,
): Promise<Outcome> {
  const { client, outbox } = chain
  const { address } = account
  const balance = await balanceOf(chain, address)
  if (balance.wei === 0n) throw unfunded(chain, address, balance)
  // Pinned one by one: each may meet a node that is behind, and is then asked again alone.
  const [{ value: estimate }, { value: mined }, pending, fees] = await Promise.all([
    readPinned(chain, (blockNumber) =>
      estimateGas(client, { account: address, to, data, blockNumber, prepare: false }),
    ),
    readPinned(chain, (blockNumber) => getTransactionCount(client, { address, blockNumber })),
    getTransactionCount(client, { address, blockTag: 'pending' }),
    estimateFeesPerGas(client),
  ])
  const padded = (estimate * 5n) / 4n
  const gas = padded > minGas ? padded : minGas
  if (balance.wei < gas * fees.maxFeePerGas) throw unfunded(chain, address, balance)

  const nonce = Math.max(mined, pending, nextNonce(outbox, senderOf(chain, address)))
  const attempt = await signAttempt(chain, account, { to, data, gas, nonce, ...fees })
  const refusal = await broadcast(chain, attempt)
  if (refusal && !IN_FLIGHT.test(refusal)) {
    // Should it land after all, it can only take the place of the next one, which reuses its nonce.
    dropAttempt(outbox, attempt.hash)
    if (/insufficient funds|enough funds/i.test(refusal)) throw unfunded(chain, address, balance)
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

function unfunded({ name, faucet }: Chain, address: Address, { eth }: { eth: string }): KnosError {
  return new KnosError(
    'unfunded',
    `Wallet ${address} has ${eth} ETH on ${name}, too little for the fee, so nothing was sent.`,
    {
      hint: faucet
        ? `Get free test ETH for that address at ${faucet} and run the command again.`
        : 'Send a little ETH to that address and run the command again.',
    },
  )
}
