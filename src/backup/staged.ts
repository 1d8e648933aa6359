import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Machine } from '../machine'
import type { Project } from '../project/project'
import { ACCESS_FORMAT } from '../store/access/schema/format'
import { openDatabase } from '../store/database'
import { MEMORY_FORMAT } from '../store/memory/schema/format'
import type { Store } from '../store/memory/store'
import { newKey, openStore, storeOn } from '../store/memory/store'
import { settings } from '../store/settings'

/** A project whose databases are copies. It keeps no snapshots, so closing it leaves two files. */
export type StagedProject = Project & { close(): void }

/** Returns the machine as it would be if `folder` were knos's own, so that the usual functions read the copies. */
export function machineAt(machine: Machine, folder: string): Machine {
  return { ...machine, env: { ...machine.env, KNOS_HOME: folder } }
}

/** Opens the copy of a store of facts, or of a memory, and brings it to today's format. */
export function openStagedStore(path: string): Store {
  return storeOn(openDatabase(path, MEMORY_FORMAT))
}

export function openStagedProject(machine: Machine, folder: string): StagedProject {
  const access = openDatabase(join(folder, 'access.db'), ACCESS_FORMAT)
  try {
    // A memory may have been deleted, and its rules still count.
    const path = join(folder, 'memory.db')
    if (!existsSync(path)) openStore(path, () => settings.get<string>(access, 'key') ?? newKey()).close()
    const store = openStagedStore(path)
    const close = (): void => {
      store.close()
      access.close()
    }
    return { machine, folder, access, store, close }
  } catch (error) {
    access.close()
    throw error
  }
}
