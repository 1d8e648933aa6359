// SQLite takes an empty file for a new database, so these losses would otherwise pass without a word.
import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { KnosError } from '../errors'
import { ACCESS_FORMAT } from '../store/access/schema/format'
import { MEMORY_FORMAT } from '../store/memory/schema/format'
import { snapshotTime } from '../store/snapshot-file'

/** No database is shorter than one page of the smallest size. */
const SMALLEST_BYTES = 512

/** Returns whether a file is there, and too short to be a database. */
export function isEmptied(path: string): boolean {
  return (statSync(path, { throwIfNoEntry: false })?.size ?? Infinity) < SMALLEST_BYTES
}

/** Returns the error for an access.db that is gone. A new one would expose all that the lost rules hid. */
export function accessLoss(folder: string): KnosError | undefined {
  const path = join(folder, 'access.db')
  const wasThere = existsSync(join(folder, 'memory.db')) || snapshotTime(path) !== undefined
  if (!wasThere || (existsSync(path) && !isEmptied(path))) return undefined
  return new KnosError('access_lost', `${path} is missing or empty, and it holds the private rules.`, {
    hint: ACCESS_FORMAT.ifDamaged,
  })
}

/** Returns the error for a memory that was emptied. One that was never whole is only a first run that was stopped. */
export function memoryLoss(path: string, wasWhole: boolean = false): KnosError | undefined {
  if (!isEmptied(path) || !(wasWhole || snapshotTime(path) !== undefined)) return undefined
  return new KnosError('store_damaged', `${path} has been emptied, and was left as it is.`, {
    hint: MEMORY_FORMAT.ifDamaged,
  })
}
