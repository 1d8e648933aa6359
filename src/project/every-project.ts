import { join } from 'node:path'
import type { Machine } from '../machine'
import type { Repo } from '../repo/find-repo'
import { ACCESS_FORMAT } from '../store/access/schema/format'
import { listShares } from '../store/access/shares'
import { type Database, openDatabase } from '../store/database'
import type { Clone } from './clones'
import { listProjectFolders } from './folder'
import { locateClone } from './recognise'

/** A repo's access.db, without its memory. There is no `repo` if none of its clones is where it was last seen. */
export type KnownProject = { machine: Machine; folder: string; access: Database; repo: Repo | undefined }

/** Runs `work` with the access.db of every repo on this machine. One that cannot be read is left out. */
export async function withEveryProject<Result>(
  machine: Machine,
  work: (repos: KnownProject[]) => Result | Promise<Result>,
): Promise<Result> {
  const repos = listProjectFolders(machine).flatMap(({ folder, clones }) => {
    try {
      const access = openDatabase(join(folder, 'access.db'), ACCESS_FORMAT)
      const repo = sharingFirst(access, clones)
        .map((clone) => locateClone(machine, folder, clone))
        .find(Boolean)
      return [{ machine, folder, repo, access }]
    } catch {
      // It serves nothing either, and must not stop sharing in every other repo.
      return []
    }
  })
  try {
    return await work(repos)
  } finally {
    for (const { access } of repos) access.close()
  }
}

/** A teammate is told the repo's name, which should be that of a clone that shares. */
function sharingFirst(access: Database, clones: Clone[]): Clone[] {
  const sharing = clones.length > 1 ? listShares(access).filter(({ state }) => state === 'active') : []
  const rank = ({ number }: Clone): number => (sharing.some(({ clone }) => clone === number) ? 0 : 1)
  return clones.toSorted((a, b) => rank(a) - rank(b))
}
