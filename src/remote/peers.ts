import { KnosError } from '../errors'
import type { Machine } from '../machine'
import { listPeers, type Peer } from '../sharing/machine-database'
import { listTeams } from '../sharing/teams/team-records'

/** Returns the joined owner with this address or name. Throws if there is none. */
export function findPeer(machine: Machine, typed: string): Peer {
  const peers = listPeers(machine)
  const wanted = typed.trim().toLowerCase()
  const peer = peers.find(({ owner, name }) => [owner.toLowerCase(), name?.toLowerCase()].includes(wanted))
  if (peer) return peer
  const teams = listTeams(machine).map(({ name }) => name)
  throw new KnosError(
    'not_joined',
    `This machine has not joined ${peers.length > 0 ? 'that' : 'any'} owner.`,
    {
      hint:
        peers.length + teams.length > 0
          ? `It has joined: ${[...peers.map(nameOf), ...teams].join(', ')}.`
          : 'Run the `knos join` line that their `knos share` printed.',
    },
  )
}

/** Returns what to pass as `from` to reach a joined owner. */
export function nameOf({ name, owner }: Peer): string {
  return name ?? owner
}
