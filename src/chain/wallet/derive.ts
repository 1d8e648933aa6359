import { hkdfSync } from 'node:crypto'
import { type Hex, hexToBytes, toHex } from 'viem'

/** Returns 32 bytes for one purpose. They say nothing of `secret`, and need no storing: it gives them again. */
export function deriveSecret(secret: Hex, purpose: string): Hex {
  return toHex(new Uint8Array(hkdfSync('sha256', hexToBytes(secret), 'knos', purpose, 32)))
}
