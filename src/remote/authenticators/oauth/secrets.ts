import { randomBytes } from 'node:crypto'

/** Returns 256 random bits. Nobody can search that many, so a plain hash is safe to store. */
export function newSecret(): string {
  return randomBytes(32).toString('base64url')
}
