// How the projects that were on a machine before a restore stand to those in the backup.

import { join } from 'node:path'
import type { Machine } from '../machine'
import { listClones } from '../project/clones'
import { listProjectFolders, peek } from '../project/folder'
import { commitsIn, historyOnRecord } from '../project/history-on-record'
import type { Project } from '../project/project'
import { isCloneOf, locateClone } from '../project/recognise'
import type { Relative } from '../project/relatives'
import type { Repo } from '../repo/find-repo'
import { keysOf } from '../store/access/former-keys'
import { settings } from '../store/settings'
/** A project that was here before, with one of its clones that still is. */
export type Neighbour = {
  folder: string
  keys: string[]
  origins: string[]
  repo: Repo | undefined
  /** Whether the owner has parted it from another, which a restore must not undo. */
  wasSplit: boolean
}

/** Returns the projects that are here. The first of each one's `keys` is its own. */
export function listNeighbours(machine: Machine): Neighbour[] {
  return listProjectFolders(machine).map(({ folder, clones }) => ({
    folder,
    keys:
      peek(join(folder, 'access.db'), (access) =>
        keysOf({ access, store: { key: settings.get<string>(access, 'key') ?? '' } }).map(({ key }) => key),
      ) ?? [],
    wasSplit:
      peek(join(folder, 'access.db'), (access) =>
        settings
          .get<Pick<Relative, 'relation'>[]>(access, 'relatives')
          ?.some(({ relation }) => relation === 'split'),
      ) ?? false,
    origins: clones.flatMap(({ origin }) => origin || []),
    repo: clones.map((clone) => locateClone(machine, folder, clone)).find(Boolean),
  }))
}

/** Returns the neighbour that is the very memory which was backed up, or has taken that in. */
export function findSame(neighbours: readonly Neighbour[], { store }: Project): Neighbour | undefined {
  return (
    neighbours.find(({ keys }) => keys[0] === store.key) ??
    neighbours.find(({ keys }) => keys.includes(store.key))
  )
}

/** Returns whether a neighbour is another clone of a project, shares history with it, or neither. */
export function relationOf(
  { repo, origins }: Neighbour,
  { folder, access }: Project,
): 'clone' | 'fork' | undefined {
  const clones = listClones(access)
  if (!repo) return clones.some(({ origin = '' }) => origins.includes(origin)) ? 'clone' : undefined
  if (clones.some((clone) => isCloneOf(repo, { ...clone, folder }))) return 'clone'
  const shas = clones.flatMap((clone) => Object.values(historyOnRecord(folder, clone, repo)).flat())
  return commitsIn(repo, shas).size > 0 ? 'fork' : undefined
}
