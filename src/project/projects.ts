import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Machine } from '../machine'
import type { Repo } from '../repo/find-repo'
import type { Store } from '../store/memory/store'
import { newKey, openStore, personalPath } from '../store/memory/store'
import { findMovedFolder, projectFolder, recordLocation } from './folder'
import { memoryLoss } from './losses'
import { recordOuterRules } from './outer-rules'
import type { Checkout, Project } from './project'
import { openProject } from './project'
import { renameUnlessOpen } from './rename-unless-open'

type Opened<Value> = { value: Value; inodes: string; close: () => void }

function inodeOf(file: string): number | undefined {
  const stats = statSync(file, { throwIfNoEntry: false })
  return stats?.size ? stats.ino : undefined
}

/** The projects that one process has open. A file that was deleted, emptied or replaced is opened afresh. */
export class Projects {
  readonly #machine: Machine
  readonly #opened = new Map<string, Opened<unknown>>()
  readonly #checkouts = new WeakMap<Project, Map<string, Checkout>>()
  /** For a moved repo whose folder could not follow it yet: where that still is. */
  readonly #leftBehind = new Map<string, string>()

  constructor(machine: Machine) {
    this.#machine = machine
  }

  /** Returns the folder of a repo's project, whether or not it exists. If the repo has moved, the folder follows. */
  folderOf(repo: Repo): string {
    const folder = projectFolder(this.#machine, repo)
    if (existsSync(folder)) return folder
    const stuck = this.#leftBehind.get(folder)
    if (stuck) return stuck
    const old = findMovedFolder(this.#machine, repo)
    if (!old) return folder
    this.#close(old)
    if (renameUnlessOpen(old, folder)) return folder
    this.#leftBehind.set(folder, old)
    return old
  }

  /** Returns whether the repo has a project. */
  has(repo: Repo): boolean {
    return existsSync(this.folderOf(repo))
  }

  /** Returns the checkout of a repo that already has a memory. It creates nothing. */
  existing(repo: Repo): Checkout | undefined {
    return existsSync(join(this.folderOf(repo), 'memory.db')) ? this.checkout(repo) : undefined
  }

  /** Returns a worktree with its project, which is made on first use. */
  checkout(repo: Repo): Checkout {
    const project = this.project(this.folderOf(repo))
    const checkouts = this.#checkouts.get(project) ?? new Map<string, Checkout>()
    const known = checkouts.get(repo.root)
    if (!known) recordLocation(project.access, repo)
    const checkout = known ?? { ...project, repo }
    recordOuterRules(checkout, (outer) => this.folderOf(outer))
    this.#checkouts.set(project, checkouts.set(repo.root, checkout))
    return checkout
  }

  /** Returns the project kept in a folder. */
  project(folder: string): Project {
    return this.#keep(folder, [join(folder, 'access.db'), join(folder, 'memory.db')], () => {
      const project = openProject(this.#machine, folder)
      const close = (): void => {
        project.store.close()
        project.access.close()
      }
      return { value: project, close }
    })
  }

  /** Returns the store of personal facts, making it on first use. */
  personal(): Store {
    const path = personalPath(this.#machine)
    return this.#keep(path, [path], () => {
      const emptied = memoryLoss(path)
      if (emptied) throw emptied
      const store = openStore(path, newKey)
      return { value: store, close: store.close }
    })
  }

  /** Returns the store of personal facts, if there are any. */
  existingPersonal(): Store | undefined {
    return existsSync(personalPath(this.#machine)) ? this.personal() : undefined
  }

  close(): void {
    for (const name of this.#opened.keys()) this.#close(name)
  }

  #close(name: string): void {
    this.#opened.get(name)?.close()
    this.#opened.delete(name)
  }

  #keep<Value>(name: string, files: string[], open: () => Omit<Opened<Value>, 'inodes'>): Value {
    const inodes = (): string => files.map(inodeOf).join()
    const kept = this.#opened.get(name)
    if (kept?.inodes === inodes()) return kept.value as Value
    this.#close(name)
    const opened = open()
    this.#opened.set(name, { ...opened, inodes: inodes() })
    return opened.value
  }
}
