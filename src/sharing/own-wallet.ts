import type { Hex } from 'viem'
import { privateKeyToAccount } from 'viem/accounts'
import type { Context } from '../access/context'
import { ensureWallet, revealKey, type unlockWallet, type Wallet } from '../chain/wallet/wallet'

const PROTECTIONS: Record<Wallet['protection'], string> = {
  environment: 'The key comes from KNOS_PRIVATE_KEY, and knos does not store it.',
  passphrase: 'The key is encrypted with KNOS_PASSPHRASE.',
  keychain: 'The key is encrypted with a passphrase that the system keychain holds.',
  none: 'Only file permissions protect the key: there was no KNOS_PASSPHRASE and no keychain.',
}

/** Returns how the key is protected, in a sentence. */
export function describeProtection({ protection }: Pick<Wallet, 'protection'>): string {
  return PROTECTIONS[protection]
}

/** An unlocked wallet. */
export type Signer = ReturnType<typeof unlockWallet>

/** Returns the account that signs for this machine. If that makes the wallet, the person is told. */
export function signerOf(context: Context): Signer {
  return privateKeyToAccount(ownKey(context))
}

/** Returns that account's key, from which a team's secret and its invites' keys are derived. */
export function ownKey({ machine, onNotice }: Context): Hex {
  const wallet = ensureWallet(machine)
  if (wallet.created)
    onNotice(`Made wallet ${wallet.address} in ${wallet.path}. ${describeProtection(wallet)}`)
  return revealKey(machine)
}
