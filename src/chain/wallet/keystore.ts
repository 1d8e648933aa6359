import * as Keystore from 'ox/Keystore'
import type { Address, Hex } from 'viem'
import { privateKeyToAddress } from 'viem/accounts'
import { z } from 'zod'
import { KnosError } from '../../errors'

/** OWASP's advice, and Geth's light cost. Stretching adds nothing to a passphrase that is random or empty. */
const SCRYPT_N = { chosen: 2 ** 17, other: 2 ** 12 }
/** Four times Geth's standard cost: past this, a file could hold the process for minutes. */
const MAX_SCRYPT_COST = 2 ** 23

const hex = z.string().regex(/^([0-9a-f]{2})+$/i)
const count = z.number().int().positive()
const cipher = z.object({
  cipher: z.literal('aes-128-ctr'),
  ciphertext: hex,
  cipherparams: z.object({ iv: hex }),
  mac: hex,
})
const KeystoreFile = z.object({
  version: z.literal(3),
  id: z.string().default(''),
  address: z
    .string()
    .regex(/^(0x)?[0-9a-f]{40}$/i)
    .optional(),
  crypto: z.discriminatedUnion('kdf', [
    cipher.extend({
      kdf: z.literal('scrypt'),
      kdfparams: z
        .object({ dklen: count, n: count, r: count, p: count, salt: hex })
        .refine(({ n, r, p }) => n * r * p <= MAX_SCRYPT_COST),
    }),
    cipher.extend({
      kdf: z.literal('pbkdf2'),
      kdfparams: z.object({
        dklen: count,
        c: count.max(10_000_000),
        prf: z.literal('hmac-sha256'),
        salt: hex,
      }),
    }),
  ]),
  /** Where knos finds the passphrase. Other wallets ignore the field. */
  'x-knos': z.object({ protection: z.enum(['passphrase', 'keychain', 'none']) }).optional(),
})

export type KeystoreFile = z.infer<typeof KeystoreFile>
export type StoredProtection = NonNullable<KeystoreFile['x-knos']>['protection']

/** Returns the V3 keystore in a text, or undefined if it is not one. */
export function parseKeystore(text: string): KeystoreFile | undefined {
  try {
    const json = JSON.parse(text)
    // ethers and early Geth write `Crypto`.
    return KeystoreFile.parse({ crypto: json.Crypto, ...json })
  } catch {
    return undefined
  }
}

/** Returns a V3 keystore that any Ethereum wallet can open with the passphrase. */
export function encryptKey(key: Hex, password: string, protection: StoredProtection): KeystoreFile {
  const n = protection === 'passphrase' ? SCRYPT_N.chosen : SCRYPT_N.other
  const [derived, options] = Keystore.scrypt({ password, n, r: 8, p: 1 })
  const address = privateKeyToAddress(key).slice(2).toLowerCase()
  return KeystoreFile.parse({ ...Keystore.encrypt(key, derived, options), address, 'x-knos': { protection } })
}

/** Returns the private key, or undefined if the passphrase is wrong. */
export function decryptKey(keystore: KeystoreFile, password: string): Hex | undefined {
  try {
    return Keystore.decrypt(keystore, Keystore.toKey(keystore, { password }))
  } catch {
    return undefined
  }
}

/** Returns a typed or pasted private key with its address. The error says where it came from, never what it was. */
export function parsePrivateKey(typed: string, origin: string): { key: Hex; address: Address } {
  const key: Hex = `0x${/^(?:0x)?([0-9a-f]{64})$/i.exec(typed.trim())?.[1]?.toLowerCase() ?? ''}`
  try {
    return { key, address: privateKeyToAddress(key) }
  } catch {
    throw new KnosError('bad_key', `${origin} does not hold a private key.`, {
      hint: 'A private key is 64 hex digits, with or without 0x.',
    })
  }
}
