import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Machine } from '../machine'
import type { Repo } from '../repo/find-repo'
import { ACCESS_FORMAT } from '../store/access/schema/format'
import { Database } from '../store/database'
import { storeOfClone } from '../store/memory/clone-store'
import { MEMORY_FORMAT } from '../store/memory/schema/format'
import { storeOn } from '../store/memory/store'
import { linkedPlace } from './links'
import type { Checkout } from './project'

/** Longer than one batch of a running `point`, and far shorter than a host will wait. */
const BUSY_TIMEOUT_MS = 400

/** Runs a hook's work on a repo's memory, if there is one, as `connectForHook` opens it. */
export function openForHook<Result>(
  machine: Machine,
  repo: Repo,
  work: (checkout: Checkout) => Result,
): Result | undefined {
  const checkout = connectForHook(machine, repo)
  try {
    return checkout && work(checkout)
  } finally {
    checkout?.close()
  }
}

/**
 * Returns a repo's memory, if there is one. It makes and migrates nothing, so another format throws a
 * RangeError. It waits only briefly for a lock, and opens access.db only if that is asked for.
 */
export function connectForHook(machine: Machine, repo: Repo): (Checkout & { close(): void }) | undefined {
  const { folder, clone } = linkedPlace(machine, repo) ?? {}
  if (!folder || !existsSync(join(folder, 'memory.db'))) return undefined
  const opened: Database[] = []
  const close = (): void => {
    for (const database of opened) database.close()
  }
  const open = (name: string, version: number): Database => {
    const database = new Database(join(folder, name), { timeout: BUSY_TIMEOUT_MS })
    opened.push(database)
    if (database.value('PRAGMA user_version') !== version)
      throw new RangeError(`${name} is in another format`)
    // A power cut may lose the last presence, which is cheaper than a wait for the disk on every edit.
    database.exec('PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON')
    return database
  }
  try {
    let access: Database | undefined
    return {
      machine,
      repo,
      folder,
      store: storeOfClone(storeOn(open('memory.db', MEMORY_FORMAT.migrations.length)), clone),
      get access(): Database {
        access ??= open('access.db', ACCESS_FORMAT.migrations.length)
        return access
      },
      close,
    }
  } catch (error) {
    close()
    throw error
  }
}
