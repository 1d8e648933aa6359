import {
  type Address,
  keccak256,
  type LocalAccount,
  parseTransaction,
  type TransactionSerializableEIP1559,
} from 'viem'
import { estimateFeesPerGas } from 'viem/actions'
import { KnosError } from '../errors'
import { balanceOf } from './balance'
import type { Chain } from './chain'
import { NodeRefusal } from './networks/network'
import { type Attempt, recordAttempt, type Sender } from './outbox'
import { leftAfterFees, type Payer } from './payer'

type Unsigned = Pick<
  TransactionSerializableEIP1559,
  'to' | 'data' | 'value' | 'gas' | 'maxFeePerGas' | 'maxPriorityFeePerGas'
> & {
  nonce: number
}

/** Returns the key under which the outbox keeps one wallet's transactions on this chain. */
export function senderOf(chain: Chain, address: Address): Sender {
  return { chain: chain.network.key, address }
}

/** Returns a signed transaction that is already on disk, so that it is never in flight unrecorded. */
export async function signAttempt(chain: Chain, account: LocalAccount, unsigned: Unsigned): Promise<Attempt> {
  const raw = await account.signTransaction({ ...unsigned, type: 'eip1559', chainId: chain.chainId })
  const attempt = { nonce: unsigned.nonce, hash: keccak256(raw), raw }
  recordAttempt(chain.outbox, senderOf(chain, account.address), attempt)
  return attempt
}

/**
 * Returns the same transaction at today's fee, or a quarter above its own: nodes ask for a tenth more. A payer
 * that spends all takes the rise out of what it sends along.
 */
export async function raiseFee(chain: Chain, account: Payer, attempt: Attempt): Promise<Attempt> {
  const {
    to,
    data,
    value = 0n,
    gas,
    maxFeePerGas = 0n,
    maxPriorityFeePerGas = 0n,
  } = parseTransaction(attempt.raw)
  const market = await estimateFeesPerGas(chain.client)
  const raise = (offered: bigint, going: bigint): bigint => {
    const raised = offered + offered / 4n + 1n
    return raised > going ? raised : going
  }
  const raised = {
    to,
    data,
    gas,
    nonce: attempt.nonce,
    maxFeePerGas: raise(maxFeePerGas, market.maxFeePerGas),
    maxPriorityFeePerGas: raise(maxPriorityFeePerGas, market.maxPriorityFeePerGas),
  }
  if (!account.spendsAll) return signAttempt(chain, account, { ...raised, value })
  const left = await leftAfterFees(chain, (await balanceOf(chain, account.address)).wei, raised)
  return left < 0n ? attempt : signAttempt(chain, account, { ...raised, value: left })
}

/** Returns the node's reason if it refuses. Silence is not a refusal: the transaction may have got through. */
export async function broadcast({ network }: Chain, { raw }: Attempt): Promise<string | undefined> {
  try {
    await network.request({ method: 'eth_sendRawTransaction', params: [raw] })
    return undefined
  } catch (error) {
    if (error instanceof NodeRefusal) return error.message
    if (error instanceof KnosError) return undefined
    throw error
  }
}
