import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { unlessDiskRefuses } from '../errors'
import type { Machine } from '../machine'
import type { Repo } from '../repo/find-repo'
import { storeOfClone } from '../store/memory/clone-store'
import type { Store } from '../store/memory/store'
import { newKey, openStore, personalPath } from '../store/memory/store'
import { writeLink } from './links'
import { memoryLoss } from './losses'
import { recordOuterRules } from './outer-rules'
import type { Checkout, Project } from './project'
import { openProject } from './project'
import { findMemory, recognise } from './recognise'
import { addClone, fitsRecord, recordClone } from './record-clone'
import { carryRules } from './relatives'
import { cloneSign } from './signs'
import { workspacePath } from './workspaces'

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

  constructor(machine: Machine) {
    this.#machine = machine
  }

  /** Returns the folder of a repo's project, whether or not it exists. */
  folderOf(repo: Repo): string {
    return findMemory(this.#machine, repo).folder
  }

  /** Returns whether the repo has a project, or is a clone of one. */
  has(repo: Repo): boolean {
    return existsSync(this.folderOf(repo))
  }

  /** Returns the checkout of a repo whose project already has a memory. It makes none. */
  existing(repo: Repo): Checkout | undefined {
    return existsSync(join(this.folderOf(repo), 'memory.db')) ? this.checkout(repo) : undefined
  }

  /** Returns a worktree with its project, which is made on first use. */
  checkout(repo: Repo): Checkout {
    let found = findMemory(this.#machine, repo)
    if (!fitsRecord(this.project(found.folder), found.clone ?? 0)) found = recognise(this.#machine, repo)
    const project = this.project(found.folder)
    const clone = found.clone ?? addClone(project, repo)

    const checkouts = this.#checkouts.get(project) ?? new Map<string, Checkout>()
    const name = [clone, cloneSign(repo), repo.root].join()
    const checkout = checkouts.get(name) ?? { ...project, repo, store: storeOfClone(project.store, clone) }
    if (!checkouts.has(name)) recordClone(project, repo, clone)
    carryRules(project)
    recordOuterRules(checkout, (outer) => this.folderOf(outer))
    // Last, because hooks trust it, and they take the rules as they find them.
    if (!found.isLinked)
      unlessDiskRefuses(() => writeLink(this.#machine, repo, { folder: project.folder, clone }))
    this.#checkouts.set(project, checkouts.set(name, checkout))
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
    return this.apart(undefined)
  }

  /** The same for a workspace's facts, or with no name the personal ones. */
  apart(workspace: string | undefined): Store {
    const path =
      workspace === undefined ? personalPath(this.#machine) : workspacePath(this.#machine, workspace)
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

  /** Returns the store of a workspace's facts, if there are any. */
  existingApart(workspace: string): Store | undefined {
    return existsSync(workspacePath(this.#machine, workspace)) ? this.apart(workspace) : undefined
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
