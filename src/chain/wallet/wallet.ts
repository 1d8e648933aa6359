import { randomBytes } from 'node:crypto'
import {
  chmodSync,
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { type Address, getAddress, type Hex, type LocalAccount } from 'viem'
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts'
import { errorCode, KnosError } from '../../errors'
import { keysHome, type Machine } from '../../machine'
import { decodeBytes } from '../../text/decode'
import { addSecret, findSecret } from './keychain'
import {
  decryptKey,
  encryptKey,
  type KeystoreFile,
  parseKeystore,
  parsePrivateKey,
  type StoredProtection,
} from './keystore'

/** What can be known of a wallet without its key. There is no path when the key is `KNOS_PRIVATE_KEY`. */
export type Wallet = { address: Address; path: string | null; protection: StoredProtection | 'environment' }

/** The wallet that owns grants and signs in. Any other name is a separate key in the same folder. */
export const MAIN_WALLET = 'wallet'
/** Pays the fee of each sale. It is apart from the main one, so that buyers can never drain what `unshare` needs. */
export const SETTLEMENT_WALLET = 'settlement'

/** Returns the wallet if there is one. It needs no passphrase. */
export function findWallet(machine: Machine, name: string = MAIN_WALLET): Wallet | undefined {
  const override = environmentKey(machine, name)
  if (override) return { address: override.address, path: null, protection: 'environment' }
  const path = walletPath(machine, name)
  if (!existsSync(path)) return undefined
  const keystore = readKeystore(path)
  const address = getAddress(`0x${keystore.address?.slice(-40)}`)
  return { address, path, protection: keystore['x-knos']?.protection ?? 'passphrase' }
}

/** Returns the wallet, made now if this is the first need. Of two processes that race, both get one key. */
export function ensureWallet(machine: Machine, name: string = MAIN_WALLET): Wallet & { created: boolean } {
  const found = findWallet(machine, name)
  if (found) return { ...found, created: false }
  const created = saveKey(machine, generatePrivateKey(), { name, replace: false })
  return { ...(findWallet(machine, name) as Wallet), created }
}

/** Returns an account that signs with the wallet's key, making the wallet if need be. */
export function unlockWallet(machine: Machine, name: string = MAIN_WALLET): LocalAccount {
  return privateKeyToAccount(revealKey(machine, name))
}

/** Returns the private key itself. Only signing, deriving other keys and `wallet export` have a use for it. */
export function revealKey(machine: Machine, name: string = MAIN_WALLET): Hex {
  const override = environmentKey(machine, name)
  if (override) return override.key
  const { address, protection } = ensureWallet(machine, name)
  const path = walletPath(machine, name)
  const keystore = readKeystore(path)
  const passphrase =
    protection === 'none'
      ? ''
      : protection === 'keychain'
        ? findSecret(machine, keystore.id)
        : machine.env.KNOS_PASSPHRASE || undefined
  const key = passphrase === undefined ? undefined : decryptKey(keystore, passphrase)
  if (key && parsePrivateKey(key, path).address === address) return key
  if (key || protection === 'none') throw damaged(path)
  throw new KnosError(
    'wallet_locked',
    `The passphrase for ${path} is ${passphrase === undefined ? 'missing' : 'wrong'}.`,
    {
      hint:
        protection === 'keychain'
          ? 'Unlock the system keychain, which holds it, and try again.'
          : 'Set KNOS_PASSPHRASE to the one that the wallet was made with.',
    },
  )
}

/** Stores a key under the best protection at hand. Returns false if a wallet is there and `replace` is off. */
export function saveKey(
  machine: Machine,
  key: Hex,
  { name, replace }: { name: string; replace: boolean },
): boolean {
  const folder = keysHome(machine)
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  chmodSync(folder, 0o700)
  const path = walletPath(machine, name)
  const draft = `${path}.${randomBytes(6).toString('hex')}.tmp`
  try {
    writeFileSync(draft, `${JSON.stringify(protect(machine, key), null, 2)}\n`, { mode: 0o600, flush: true })
    // A link appears whole or not at all, and unlike a rename it fails if the name is taken.
    if (replace) renameSync(draft, path)
    else linkSync(draft, path)
    return true
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false
    throw error
  } finally {
    rmSync(draft, { force: true })
  }
}

/** Returns where a wallet's keystore is, or would be. */
export function walletPath(machine: Machine, name: string = MAIN_WALLET): string {
  return join(keysHome(machine), `${name}.json`)
}

function protect(machine: Machine, key: Hex): KeystoreFile {
  if (machine.env.KNOS_PASSPHRASE) return encryptKey(key, machine.env.KNOS_PASSPHRASE, 'passphrase')
  const secret = randomBytes(32).toString('hex')
  const keystore = encryptKey(key, secret, 'keychain')
  // Filed under the keystore's own id, so that a new keystore never overwrites the secret of an older one.
  return addSecret(machine, keystore.id, secret) ? keystore : encryptKey(key, '', 'none')
}

function environmentKey({ env }: Machine, name: string): { key: Hex; address: Address } | undefined {
  return name === MAIN_WALLET && env.KNOS_PRIVATE_KEY
    ? parsePrivateKey(env.KNOS_PRIVATE_KEY, 'KNOS_PRIVATE_KEY')
    : undefined
}

function readKeystore(path: string): KeystoreFile {
  const keystore = parseKeystore(decodeBytes(readFileSync(path)))
  if (!keystore?.address) throw damaged(path)
  return keystore
}

function damaged(path: string): KnosError {
  return new KnosError('wallet_damaged', `${path} is not a usable keystore, and was left as it is.`, {
    hint: 'Restore it from a backup with `knos wallet import <file> --replace`.',
  })
}
