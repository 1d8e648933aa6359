import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Address } from 'viem'
import { getBlockNumber } from 'viem/actions'
import { KnosError } from '../errors'
import { knosHome } from '../machine'
import { tryFileLock } from '../store/file-lock'
import { senderOf } from './attempt'
import { type AwaitOutcomeOptions, awaitOutcome } from './await-outcome'
import type { Chain } from './chain'
import { openAttempts } from './outbox'
import type { Payer } from './payer'

const LOCK_POLL_MS = 25

/**
 * Runs `work` as the only sender from this wallet on this machine, after settling whatever an earlier
 * command left in flight. So nonces never collide, and what `work` reads of the chain is final.
 */
export async function withWalletTurn<Result>(
  chain: Chain,
  account: Payer,
  work: () => Promise<Result>,
): Promise<Result> {
  const deadline = performance.now() + 2 * chain.patience.receipt
  let release = tryTurn(chain, account.address)
  while (!release) {
    if (performance.now() > deadline)
      throw new KnosError('wallet_busy', 'Another knos command is still sending from this wallet.', {
        hint: 'Let it finish, then run this one again.',
      })
    await sleep(LOCK_POLL_MS)
    release = tryTurn(chain, account.address)
  }
  try {
    await settle(chain, { address: account.address, account })
    return await work()
  } finally {
    release()
  }
}

/** Settles what an earlier command left in flight, briefly and with no key. Returns the hashes still open. */
export async function settleIfIdle(chain: Chain, address: Address): Promise<string[]> {
  const open = (): string[] => openAttempts(chain.outbox, senderOf(chain, address)).map(({ hash }) => hash)
  const release = open().length > 0 ? tryTurn(chain, address) : undefined
  try {
    if (release) await settle(chain, { address, timeout: chain.patience.request })
  } catch (error) {
    if (!(error instanceof KnosError && error.code === 'transaction_pending')) throw error
  } finally {
    release?.()
  }
  return open()
}

function tryTurn({ machine, network }: Chain, address: Address): (() => void) | undefined {
  return tryFileLock(join(knosHome(machine), 'locks', `${network.key}-${address}`))
}

/** A turn never signs a second nonce before the first is settled, so all open attempts share one. */
async function settle(chain: Chain, options: AwaitOutcomeOptions): Promise<void> {
  const attempts = openAttempts(chain.outbox, senderOf(chain, options.address))
  if (attempts.length === 0) return
  // The wait outlasts any failure, so first make sure that there is a node to wait for.
  await getBlockNumber(chain.client)
  await awaitOutcome(chain, attempts, options)
}
