import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Machine } from '../machine'
import type { Repo } from '../repo/find-repo'
import { ACCESS_FORMAT } from '../store/access/schema/format'
import { ACCESS_KEEPER } from '../store/access/snapshot'
import type { Database } from '../store/database'
import { openDatabase } from '../store/database'
import type { Store } from '../store/memory/store'
import { newKey, openStore, removeOrphanedWal } from '../store/memory/store'
import { settings } from '../store/settings'
import { keepSnapshot } from '../store/snapshot-file'
import { listClones } from './clones'
import { accessLoss, isEmptied, memoryLoss } from './losses'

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
  const lost = accessLoss(folder)
  if (lost) throw lost
  const hasMemory = existsSync(memoryPath) && !isEmptied(memoryPath)
  const access = openDatabase(accessPath, ACCESS_FORMAT)
  try {
    if (!settings.get(access, 'key'))
      access.write(() => settings.get(access, 'key') ?? settings.set(access, 'key', newKey()))
    const open = (): Store => openStore(memoryPath, () => settings.get<string>(access, 'key') ?? newKey())
    const create = (): Store => {
      // A location is recorded only once the memory has opened.
      const emptied = memoryLoss(memoryPath, listClones(access).length > 0)
      if (emptied) throw emptied
      removeOrphanedWal(memoryPath)
      return open()
    }
    // The lock keeps a racing first run from taking this one's new WAL for an orphan.
    const store = hasMemory ? open() : access.write(create)
    keepSnapshot(access, ACCESS_KEEPER)
    return { machine, folder, access, store }
  } catch (error) {
    access.close()
    throw error
  }
}
