import { isoTime } from '../../text/time'
import type { CachedSlice } from './team-cache'
import type { Team } from './team-records'

/** What one member shares of one repo, as results report it. */
export type SliceView = {
  name: string | null
  owner: string
  repo: string
  folders: string[]
  syncedAt: string
}

export function sliceView(
  names: Team['members'],
  { owner, repo, folders, syncedAt }: CachedSlice,
): SliceView {
  const name = names.find(({ address }) => address === owner)?.name ?? null
  return { name, owner, repo: repo.name, folders, syncedAt: isoTime(syncedAt) }
}
