import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto'
import { type Hex, hexToBytes, toHex } from 'viem'
import { deriveSecret } from '../wallet/derive'

// A sealed field is its key's epoch, a nonce, the padded text under AES-256-GCM, and the tag.
const EPOCH = Buffer.alloc(4)
const NONCE_BYTES = 12
const TAG_BYTES = 16
/** Padding to this hides the length of a name. */
const BLOCK_BYTES = 32

/** Returns text as bytes that only holders of the team's secret can read. They differ each time. */
export function seal(secret: Hex, text: string): Hex {
  const padded = Buffer.alloc(Math.ceil(Buffer.byteLength(text) / BLOCK_BYTES) * BLOCK_BYTES)
  padded.write(text)
  const nonce = randomBytes(NONCE_BYTES)
  const cipher = createCipheriv('aes-256-gcm', keyOf(secret), nonce).setAAD(EPOCH)
  return toHex(Buffer.concat([EPOCH, nonce, cipher.update(padded), cipher.final(), cipher.getAuthTag()]))
}

/** Returns the text, or null if this secret did not seal it. */
export function unseal(secret: Hex, sealed: Hex): string | null {
  const bytes = hexToBytes(sealed)
  const start = EPOCH.length + NONCE_BYTES
  try {
    const decipher = createDecipheriv('aes-256-gcm', keyOf(secret), bytes.subarray(EPOCH.length, start))
      .setAAD(bytes.subarray(0, EPOCH.length))
      .setAuthTag(bytes.subarray(-TAG_BYTES))
    const padded = Buffer.concat([decipher.update(bytes.subarray(start, -TAG_BYTES)), decipher.final()])
    return padded.toString().split('\0')[0] ?? null
  } catch {
    return null
  }
}

function keyOf(secret: Hex): Uint8Array {
  return hexToBytes(deriveSecret(secret, 'sealing'))
}
