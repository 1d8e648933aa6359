import type { Machine } from '../machine'
import type { Reply } from '../reply'
import { locateRepo, realPath } from '../repo/find-repo'
import { listPeers } from '../sharing/machine-database'
import { teamsIfReadable } from '../sharing/teams/team-records'
import { oneLine } from '../text/phrases'
import { nameOf } from './peers'

/** `from` is what to pass to reach the owner. The folders are as of the last `join`. */
export type Joined = { from: string; owner: string; url: string; folders: { repo: string; path: string }[] }

const ASK_ALL = '`on_behalf_of: "me"` asks them all.'

const FOLDERS_NAMED = 8

/** Returns the owners that this machine has joined, and their folders. It is cheap, and asks no network. */
export function joinedFolders(machine: Machine): Joined[] {
  return listPeers(machine).map((peer) => ({
    from: nameOf(peer),
    owner: peer.owner,
    url: peer.url,
    folders: peer.folders.map(({ repo, path }) => ({ repo, path })),
  }))
}

/** Returns the joined owners if this folder is in no repo and there is an owner or a team to ask, as for a contractor. */
export function joinedWithoutRepo({ machine, cwd }: { machine: Machine; cwd: string }): Joined[] | undefined {
  if (locateRepo(machine, cwd) || !realPath(cwd)) return undefined
  const joined = joinedFolders(machine)
  return joined.length > 0 || teamsIfReadable(machine).length > 0 ? joined : undefined
}

/** Returns one line that tells an agent whom it can ask about what, or nothing. */
function describeJoined(machine: Machine): string {
  const owners = joinedFolders(machine)
    .filter(({ folders }) => folders.length > 0)
    .map(({ from, folders }) => {
      const names = folders.slice(0, FOLDERS_NAMED).map(quoteFolder)
      return `${from} (${names.join(', ')}${folders.length > FOLDERS_NAMED ? ', …' : ''})`
    })
  return owners.length > 0
    ? `Teammates share more; ask again with \`from\`: ${owners.join('; ')}. ${ASK_ALL}`
    : ''
}

/** Returns a local reply that, if it found nothing, also says which teammates might know. */
export function withJoinedFolders<Result extends Reply>(machine: Machine, reply: Result): Result {
  if (reply.status !== 'nothing') return reply
  try {
    return { ...reply, message: [reply.message, describeJoined(machine)].filter(Boolean).join(' ') }
  } catch {
    // It is only a pointer, so a damaged list of owners must not fail a local question.
    return reply
  }
}

/** Returns a teammate's folder for an agent to read. The name comes from another machine, so it is quoted. */
export function quoteFolder({ repo, path }: Joined['folders'][number]): string {
  return JSON.stringify(oneLine(`${repo}/${path}`, 60))
}
