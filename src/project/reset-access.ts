import { existsSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { ACCESS_FORMAT } from '../store/access/schema/format'
import { openDatabase } from '../store/database'
import { newKey, openMemory } from '../store/memory/store'
import { settings } from '../store/settings'

/** Starts a new access.db in `folder`. Returns where the old one was moved, if there was one. */
export function resetAccess(folder: string, now: number): string | undefined {
  const path = join(folder, 'access.db')
  const aside = `${path}.${now}.damaged`
  for (const suffix of ['', '-wal', '-shm'])
    if (existsSync(path + suffix)) renameSync(path + suffix, aside + suffix)
  const access = openDatabase(path, ACCESS_FORMAT)
  try {
    const memory = openMemory(join(folder, 'memory.db'), newKey)
    settings.set(access, 'key', memory.key)
    memory.db.close()
  } finally {
    access.close()
  }
  return existsSync(aside) ? aside : undefined
}
