import type { LocalAccount } from 'viem'
import { findWallet, unlockWallet } from '../chain/wallet/wallet'
import type { Machine } from '../machine'
import { MINUTE } from '../text/time'

type Kept = { account: LocalAccount } | { error: unknown; at: number }

const accounts = new WeakMap<Machine, Kept>()

/** Returns the wallet's account, unlocked once for the life of a process. Unlocking is slow and blocks, even when it fails. */
export function keptAccount(machine: Machine): LocalAccount {
  const kept = accounts.get(machine)
  if (kept && 'account' in kept && kept.account.address === findWallet(machine)?.address) return kept.account
  if (kept && 'error' in kept && Math.abs(machine.now() - kept.at) < MINUTE) throw kept.error
  try {
    const account = unlockWallet(machine)
    accounts.set(machine, { account })
    return account
  } catch (error) {
    accounts.set(machine, { error, at: machine.now() })
    throw error
  }
}
