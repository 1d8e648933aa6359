import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { KnosError } from '../errors'
import { ACCESS_FORMAT } from '../store/access/schema/format'
import { openDatabase } from '../store/database'
import { newKey, openStore } from '../store/memory/store'
import { settings } from '../store/settings'
import { renameUnlessOpen } from './rename-unless-open'

/** Starts a new access.db in `folder`. Returns where the old one was moved, if there was one. */
export function resetAccess(folder: string, now: number): string | undefined {
  const path = join(folder, 'access.db')
  const aside = `${path}.${now}.damaged`
  if (!['', '-wal', '-shm'].every((suffix) => renameUnlessOpen(path + suffix, aside + suffix)))
    throw new KnosError('store_busy', `Another process has ${path} open, so it cannot be set aside.`, {
      hint: 'Stop your agents, `knos serve` and `knos view`, then run this again.',
    })
  const access = openDatabase(path, ACCESS_FORMAT)
  try {
    const store = openStore(join(folder, 'memory.db'), newKey)
    settings.set(access, 'key', store.key)
    store.close()
  } finally {
    access.close()
  }
  return existsSync(aside) ? aside : undefined
}
