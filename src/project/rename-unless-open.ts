import { renameSync } from 'node:fs'
import { errorCode } from '../errors'

/**
 * Renames a database or its folder. Returns false if it is in use: Windows renames nothing that any
 * process has open. Close this process's own connections first.
 */
export function renameUnlessOpen(from: string, to: string): boolean {
  try {
    renameSync(from, to)
  } catch (error) {
    if (/^(EBUSY|EPERM)$/.test(errorCode(error))) return false
    // Another process has just done it, or there was nothing to move.
    if (errorCode(error) !== 'ENOENT') throw error
  }
  return true
}
