import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { importKey } from '../../chain/wallet/transfer'
import { findWallet, type Wallet } from '../../chain/wallet/wallet'

export type ImportWalletParameters = {
  /** A private key, or a V3 keystore whose passphrase is in `KNOS_FILE_PASSPHRASE`. */
  text: string
  /** Set the present wallet aside, if there is one. */
  replace?: boolean | undefined
}

/** `backup` is where the replaced keystore now is. */
export type ImportWalletResult = Wallet & { backup: string | null }

/** Stores a key as this machine's wallet, and returns its address and how it is protected. */
export async function importWallet(
  context: Context,
  { text, replace = false }: ImportWalletParameters,
): Promise<ImportWalletResult> {
  requireOwner(context, 'import a wallet')
  const { KNOS_PRIVATE_KEY, ...env } = context.machine.env
  const machine = { ...context.machine, env }
  const backup = importKey(machine, text, { replace })
  if (KNOS_PRIVATE_KEY)
    context.onNotice('KNOS_PRIVATE_KEY is set, and overrides the stored key until it is unset.')
  return { ...(findWallet(machine) as Wallet), backup }
}
