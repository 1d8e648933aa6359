import type { LocalAccount } from 'viem'
import { findWallet, unlockWallet } from '../chain/wallet/wallet'
import type { Machine } from '../machine'

const accounts = new WeakMap<Machine, LocalAccount>()

/** Returns the wallet's account, unlocked once for the life of a process. Unlocking is slow, and blocks. */
export function keptAccount(machine: Machine): LocalAccount {
  const kept = accounts.get(machine)
  const account = kept && kept.address === findWallet(machine)?.address ? kept : unlockWallet(machine)
  accounts.set(machine, account)
  return account
}
