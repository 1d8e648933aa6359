import { KnosError } from '../../errors'
import type { Machine } from '../../machine'
import type { Reply } from '../../reply'
import { listPeers, type Peer } from '../../store/sharing-home'
import { oneLine } from '../../text/phrases'

/** `from` is what to pass to reach the owner. The folders are as of the last `join`. */
export type Joined = { from: string; owner: string; url: string; folders: { repo: string; path: string }[] }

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

/** Returns one line that tells an agent whom it can ask about what, or nothing. */
export function describeJoined(machine: Machine): string {
  const owners = joinedFolders(machine)
    .filter(({ folders }) => folders.length > 0)
    .map(({ from, folders }) => {
      const names = folders
        .slice(0, FOLDERS_NAMED)
        .map(({ repo, path }) => JSON.stringify(oneLine(`${repo}/${path}`, 60)))
      return `${from} (${names.join(', ')}${folders.length > FOLDERS_NAMED ? ', …' : ''})`
    })
  return owners.length > 0 ? `Teammates share more; ask again with \`from\`: ${owners.join('; ')}.` : ''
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

/** Returns the joined owner with this address or name. Throws if there is none. */
export function findPeer(machine: Machine, typed: string): Peer {
  const peers = listPeers(machine)
  const wanted = typed.trim().toLowerCase()
  const peer = peers.find(({ owner, name }) => [owner.toLowerCase(), name?.toLowerCase()].includes(wanted))
  if (peer) return peer
  throw new KnosError('not_joined', 'This machine has not joined that owner.', {
    hint:
      peers.length > 0
        ? `It has joined: ${peers.map(nameOf).join(', ')}.`
        : 'Run the `knos join` line that their `knos share` printed.',
  })
}

export function nameOf({ name, owner }: Peer): string {
  return name ?? owner
}
