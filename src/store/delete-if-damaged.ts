import { rmSync } from 'node:fs'
import { errorCode, messageOf } from '../errors'

/** Deletes a database that can be made again, if the error says that this very file is damaged. Returns whether it did. */
export function deleteIfDamaged(path: string, error: unknown): boolean {
  if (errorCode(error) !== 'store_damaged' || !messageOf(error).includes(path)) return false
  for (const suffix of ['', '-wal', '-shm']) rmSync(path + suffix, { force: true })
  return true
}
