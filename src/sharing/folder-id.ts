import { randomBytes } from 'node:crypto'
import { encodeAbiParameters, type Hex, keccak256, toHex } from 'viem'
import type { FolderSecret } from '../store/access/shares'

/** Returns the id that stands for a folder on the chain. The salt keeps its name from being guessed. */
export function folderIdOf(salt: Hex, path: string): Hex {
  return keccak256(encodeAbiParameters([{ type: 'bytes32' }, { type: 'string' }], [salt, path]))
}

/** Returns a new salt for a folder, with the id that it gives. */
export function newFolderSecret(path: string): FolderSecret {
  const salt = toHex(randomBytes(32))
  return { salt, folderId: folderIdOf(salt, path) }
}
