import { resolve } from 'node:path'
import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { exportKey } from '../../chain/wallet/transfer'
import { MAIN_WALLET, SETTLEMENT_WALLET } from '../../chain/wallet/wallet'

export type ExportWalletParameters = {
  /** A file that does not exist yet. The key is never printed, because output ends up in logs. */
  file: string
  /** Write the bare key, and not a keystore encrypted with `KNOS_FILE_PASSPHRASE`. */
  privateKey?: boolean | undefined
  /** Export the wallet that pays the fees of `sell`, so that what is left in it can be taken out. */
  settlement?: boolean | undefined
}

export type ExportWalletResult = { address: string; file: string; encrypted: boolean }

/** Writes the wallet's key to a new owner-only file, and returns where. */
export async function exportWallet(
  context: Context,
  { file: typed, privateKey = false, settlement }: ExportWalletParameters,
): Promise<ExportWalletResult> {
  requireOwner(context, 'export the wallet')
  const file = resolve(context.cwd, typed)
  const name = settlement ? SETTLEMENT_WALLET : MAIN_WALLET
  return {
    address: exportKey(context.machine, file, { bare: privateKey, name }),
    file,
    encrypted: !privateKey,
  }
}
