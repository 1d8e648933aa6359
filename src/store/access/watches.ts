import type { Database } from '../database'
import type { FormerFolder } from '../memory/scope'

/** A folder of a branch, from the moment that it was shared or put on sale. */
export type Watched = { folder: string; branch: string; since: number }

/** How a folder left its branch. There is no `to` if it was deleted or scattered. */
export type Departure = FormerFolder & { to?: string | undefined }

export type Watch = {
  /** The newest commit in which the folder is known to be the one that was shared. */
  base: string
  /** Says when the branch was last compared with that. */
  stamp: string
  departure?: Departure | undefined
}

export function findWatch(access: Database, { folder, branch, since }: Watched): Watch | undefined {
  const query = 'SELECT watch FROM watches WHERE folder = ? AND branch = ? AND since = ?'
  const json = access.value<string>(query, folder, branch, since)
  return json === undefined ? undefined : JSON.parse(json)
}

export function saveWatch(access: Database, { folder, branch, since }: Watched, watch: Watch): void {
  const query = 'INSERT OR REPLACE INTO watches VALUES (?, ?, ?, ?)'
  access.run(query, folder, branch, since, JSON.stringify(watch))
}

/** Returns each time that a folder was shared or put on sale, newest first. */
export function listWatched(access: Database, folder: string, branch: string): Watched[] {
  const query =
    'SELECT folder, branch, since FROM watches WHERE folder = ? AND branch = ? ORDER BY since DESC'
  return access.all<Watched>(query, folder, branch)
}
