import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { KnosError } from '../errors'
import type { Machine } from '../machine'
import type { Repo } from '../repo/find-repo'
import { ACCESS_FORMAT } from '../store/access/schema/format'
import type { Database } from '../store/database'
import { openDatabase } from '../store/database'
import type { Store } from '../store/memory/store'
import { newKey, openStore, removeOrphanedWal } from '../store/memory/store'
import { settings } from '../store/settings'

/** What knos keeps of one project: its memory, and apart from that its rules and shares. It needs no files on disk. */
export type Project = {
  machine: Machine
  /** Where its databases are. */
  folder: string
  store: Store
  access: Database
}

/** A project, from one of the worktrees that it is read from. */
export type Checkout = Project & { repo: Repo }

/** Returns the project kept in `folder`, making its databases on first use. The caller closes them. */
export function openProject(machine: Machine, folder: string): Project {
  const accessPath = join(folder, 'access.db')
  const memoryPath = join(folder, 'memory.db')
  const hasMemory = existsSync(memoryPath)
  // A new access.db beside an old memory would expose all that the lost rules hid.
  if (hasMemory && !statSync(accessPath, { throwIfNoEntry: false })?.size)
    throw new KnosError('access_lost', `${accessPath} is missing or empty, and it holds the private rules.`, {
      hint: ACCESS_FORMAT.ifDamaged,
    })
  const access = openDatabase(accessPath, ACCESS_FORMAT)
  try {
    if (!settings.get(access, 'key'))
      access.write(() => settings.get(access, 'key') ?? settings.set(access, 'key', newKey()))
    const open = (): Store => openStore(memoryPath, () => settings.get<string>(access, 'key') ?? newKey())
    const create = (): Store => {
      removeOrphanedWal(memoryPath)
      return open()
    }
    // The lock keeps a racing first run from taking this one's new WAL for an orphan.
    return { machine, folder, access, store: hasMemory ? open() : access.write(create) }
  } catch (error) {
    access.close()
    throw error
  }
}
