import { type Address, type Hex, keccak256 } from 'viem'
import { privateKeyToAccount } from 'viem/accounts'
import type { Payer } from '../payer'
import { deriveSecret } from '../wallet/derive'

/** The one-time key behind an invite code. */
export type InviteKey = { privateKey: Hex; account: Payer }

export function inviteKeyFrom(privateKey: Hex): InviteKey {
  return { privateKey, account: { ...privateKeyToAccount(privateKey), spendsAll: true } }
}

/**
 * Returns the key of the invite that an admin makes under a sealed name, which is never the same twice and
 * stays on the chain. So the key is stored nowhere, and only that admin's wallet can make it again.
 */
export function deriveInviteKey(walletKey: Hex, team: Address, sealedName: Hex): InviteKey {
  return inviteKeyFrom(deriveSecret(walletKey, `invite ${keccak256(sealedName)} to ${team}`))
}

/** Returns an invite's key, if this wallet made it. */
export function recoverInviteKey(
  walletKey: Hex,
  team: Address,
  invite: { key: Address; sealedName: Hex },
): InviteKey | undefined {
  const key = deriveInviteKey(walletKey, team, invite.sealedName)
  return key.account.address === invite.key ? key : undefined
}
