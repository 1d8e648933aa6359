import { existsSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { knosHome, type Machine } from '../machine'
import { Database } from '../store/database'
import { type Clone, listClones } from './clones'
import { isEmptied } from './losses'

/** Where a clone is, and how to know it again elsewhere. knos writes nothing inside a repo to mark it. */
export type Location = {
  commonDir: string
  roots: string[]
  /** Where its worktrees once were: older sessions name those folders. */
  formerRoots: string[]
  signs: string[]
  /** Where it was cloned from, or ''. Format 1 did not record it. */
  origin?: string | undefined
  /** If another project had its folder before: until when the sessions held there are that one's. */
  since?: number | undefined
}

export type ProjectFolder = { folder: string; clones: Clone[] }

/** Returns every project folder on this machine that can be read, with where its clones were last seen. */
export function listProjectFolders(machine: Machine): ProjectFolder[] {
  const home = knosHome(machine)
  const names = statSync(home, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(home) : []
  return names
    .map((name) => ({ folder: join(home, name), clones: clonesIn(join(home, name)) }))
    .filter(({ clones }) => clones.length > 0)
}

/** Returns the clones of the project in a folder; none if it cannot be read. */
export function clonesIn(folder: string): Clone[] {
  return peek(join(folder, 'access.db'), listClones) ?? []
}

/** Opens a database of any format for a moment, without migrating it. Returns undefined if that fails. */
export function peek<Result>(path: string, read: (database: Database) => Result): Result | undefined {
  if (!existsSync(path) || isEmptied(path)) return undefined
  let database: Database | undefined
  try {
    database = new Database(path)
    return read(database)
  } catch {
    // One damaged folder must not stop knos in every other repo.
    return undefined
  } finally {
    database?.close()
  }
}
