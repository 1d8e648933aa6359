import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { KnosError } from '../errors'
import type { Machine } from '../machine'
import type { Repo } from '../repo/find-repo'
import { ACCESS_FORMAT } from '../store/access/schema/format'
import { type Database, openDatabase } from '../store/database'
import { type Memory, newKey, openMemory, personalPath, removeOrphanedWal } from '../store/memory/store'
import { settings } from '../store/settings'
import { adoptMovedFolder, recordLocation, repoFolder } from './folder'

/** A worktree together with its repo's two databases. */
export type Workspace = {
  machine: Machine
  repo: Repo
  folder: string
  memory: Memory
  access: Database
}

type Opened<Value> = { value: Value; identity: string; close: () => void }

/** The databases that one process has open. A file that was deleted or replaced is opened afresh. */
export class Stores {
  readonly #machine: Machine
  readonly #opened = new Map<string, Opened<unknown>>()

  constructor(machine: Machine) {
    this.#machine = machine
  }

  /** Returns whether the repo has a memory folder, following it first if the repo has moved. */
  has(repo: Repo): boolean {
    const folder = repoFolder(this.#machine, repo)
    if (!existsSync(folder)) adoptMovedFolder(this.#machine, repo, folder)
    return existsSync(folder)
  }

  /** Returns the workspace of a repo that already has a memory. It creates nothing. */
  existing(repo: Repo): Workspace | undefined {
    return existsSync(join(repoFolder(this.#machine, repo), 'memory.db')) ? this.workspace(repo) : undefined
  }

  /** Returns the repo's workspace, making its databases on first use. */
  workspace(repo: Repo): Workspace {
    const folder = repoFolder(this.#machine, repo)
    const files = [join(folder, 'access.db'), join(folder, 'memory.db')]
    return this.#keep(repo.root, files, () => {
      this.has(repo)
      const workspace = openWorkspace(this.#machine, repo, folder)
      const close = (): void => {
        workspace.memory.db.close()
        workspace.access.close()
      }
      return { value: workspace, close }
    })
  }

  /** Returns the memory of personal facts, making it on first use. */
  personal(): Memory {
    const path = personalPath(this.#machine)
    return this.#keep(path, [path], () => {
      const memory = openMemory(path, newKey)
      return { value: memory, close: () => memory.db.close() }
    })
  }

  /** Returns the memory of personal facts, if there are any. */
  existingPersonal(): Memory | undefined {
    return existsSync(personalPath(this.#machine)) ? this.personal() : undefined
  }

  close(): void {
    for (const { close } of this.#opened.values()) close()
    this.#opened.clear()
  }

  #keep<Value>(name: string, files: string[], open: () => Omit<Opened<Value>, 'identity'>): Value {
    const identity = (): string => files.map((file) => statSync(file, { throwIfNoEntry: false })?.ino).join()
    const kept = this.#opened.get(name)
    if (kept?.identity === identity()) return kept.value as Value
    kept?.close()
    this.#opened.delete(name)
    const opened = open()
    this.#opened.set(name, { ...opened, identity: identity() })
    return opened.value
  }
}

function openWorkspace(machine: Machine, repo: Repo, folder: string): Workspace {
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
    recordLocation(access, repo)
    if (!settings.get(access, 'key'))
      access.write(() => settings.get(access, 'key') ?? settings.set(access, 'key', newKey()))
    const open = (): Memory => openMemory(memoryPath, () => settings.get<string>(access, 'key') ?? newKey())
    const create = (): Memory => {
      removeOrphanedWal(memoryPath)
      return open()
    }
    // The lock keeps a racing first run from taking this one's new WAL for an orphan.
    return { machine, repo, folder, access, memory: hasMemory ? open() : access.write(create) }
  } catch (error) {
    access.close()
    throw error
  }
}
