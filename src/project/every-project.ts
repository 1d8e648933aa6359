import { join } from 'node:path'
import type { Machine } from '../machine'
import { locateRepo, type Repo } from '../repo/find-repo'
import { ACCESS_FORMAT } from '../store/access/schema/format'
import { type Database, openDatabase } from '../store/database'
import { listProjectFolders } from './folder'

/** A repo's access.db, without its memory. There is no `repo` if it is no longer where it was last seen. */
export type KnownProject = { machine: Machine; folder: string; access: Database; repo: Repo | undefined }

/** Runs `work` with the access.db of every repo on this machine. One that cannot be read is left out. */
export async function withEveryProject<Result>(
  machine: Machine,
  work: (repos: KnownProject[]) => Result | Promise<Result>,
): Promise<Result> {
  const repos = listProjectFolders(machine).flatMap(({ folder, location: { roots, commonDir } }) => {
    const repo = roots
      .map((root) => locateRepo(machine, root))
      .find((found) => found?.commonDir === commonDir)
    try {
      return [{ machine, folder, repo, access: openDatabase(join(folder, 'access.db'), ACCESS_FORMAT) }]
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
