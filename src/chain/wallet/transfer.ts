import { constants, copyFileSync, existsSync, writeFileSync } from 'node:fs'
import type { Address, Hex } from 'viem'
import { errorCode, KnosError } from '../../errors'
import type { Machine } from '../../machine'
import { decryptKey, encryptKey, parseKeystore, parsePrivateKey } from './keystore'
import { findWallet, MAIN_WALLET, revealKey, saveKey, walletPath } from './wallet'

/** Stores the private key or V3 keystore in `text` as the wallet. Returns where the old one was kept, if any. */
export function importKey(machine: Machine, text: string, { replace }: { replace: boolean }): string | null {
  const { key } = parsePrivateKey(
    text.trim().startsWith('{') ? openKeystore(machine, text) : text,
    'The input',
  )
  const path = walletPath(machine)
  // A key is never deleted: it may hold funds, and only it can revoke its grants.
  const backup =
    replace && existsSync(path) ? walletPath(machine, `${MAIN_WALLET}-replaced-${machine.now()}`) : null
  if (backup) copyFileSync(path, backup, constants.COPYFILE_EXCL)
  if (saveKey(machine, key, { name: MAIN_WALLET, replace })) return backup
  throw new KnosError('wallet_exists', `There is already a wallet at ${path}.`, {
    hint: 'Add --replace to keep it as a backup and use the new key. Unshare its grants first: only it can.',
  })
}

/** Writes a wallet to a new owner-only file, as a V3 keystore or as the bare key. Returns its address. */
export function exportKey(
  machine: Machine,
  file: string,
  { bare, name = MAIN_WALLET }: { bare: boolean; name?: string },
): Address {
  const wallet = findWallet(machine, name)
  if (!wallet)
    throw new KnosError('no_wallet', `There is no wallet to export at ${walletPath(machine, name)}.`, {
      hint: `Run \`knos ${name === MAIN_WALLET ? 'wallet' : 'sell'}\` to make one.`,
    })
  const passphrase = filePassphrase(machine)
  if (!bare && !passphrase)
    throw new KnosError('no_passphrase', 'An exported keystore needs a passphrase.', {
      hint: 'Set KNOS_FILE_PASSPHRASE, or add --private-key to write the key unencrypted.',
    })
  const key = revealKey(machine, name)
  const text = bare ? key : JSON.stringify(encryptKey(key, passphrase, 'passphrase'), null, 2)
  try {
    writeFileSync(file, `${text}\n`, { mode: 0o600, flag: 'wx', flush: true })
    return wallet.address
  } catch (cause) {
    throw new KnosError('bad_file', `${file} could not be created (${errorCode(cause)}).`, {
      hint: 'Name a new file in a folder that exists. knos never overwrites one.',
      cause,
    })
  }
}

function openKeystore(machine: Machine, text: string): Hex {
  const keystore = parseKeystore(text)
  if (!keystore)
    throw new KnosError('bad_key', 'The input is not a V3 keystore that knos can read.', {
      hint: 'Give a keystore that uses scrypt or PBKDF2, or a private key of 64 hex digits.',
    })
  const key = decryptKey(keystore, keystore['x-knos']?.protection === 'none' ? '' : filePassphrase(machine))
  if (key) return key
  throw new KnosError('wallet_locked', 'The passphrase for that keystore is missing or wrong.', {
    hint: 'Set KNOS_FILE_PASSPHRASE to it.',
  })
}

function filePassphrase({ env }: Machine): string {
  return env.KNOS_FILE_PASSPHRASE || env.KNOS_PASSPHRASE || ''
}
