import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { ACCESS_FORMAT } from '../store/access/schema/format'
import { openDatabase } from '../store/database'
import { highestClone } from '../store/memory/clone-store'
import { newKey, openStore } from '../store/memory/store'
import { settings } from '../store/settings'
import { snapshotPath } from '../store/snapshot-file'
import { takeNumbers } from './clones'
import { setAside } from './set-aside'

/** Starts a new access.db in `folder`. Returns where the old one was moved, if there was one. */
export function resetAccess(folder: string, now: number): string | undefined {
  const path = join(folder, 'access.db')
  const aside = setAside(path, now)
  rmSync(snapshotPath(path), { force: true })
  const access = openDatabase(path, ACCESS_FORMAT)
  try {
    const store = openStore(join(folder, 'memory.db'), newKey)
    settings.set(access, 'key', store.key)
    takeNumbers(access, highestClone(store))
    store.close()
  } finally {
    access.close()
  }
  return aside
}
