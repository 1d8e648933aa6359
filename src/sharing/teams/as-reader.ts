import type { Machine } from '../../machine'
import type { Share } from '../../store/access/shares'
import type { Person } from '../known-people'
import { findKnown } from '../known-people'
import type { Team } from './team-records'
import { listTeams } from './team-records'

/** Returns the team of this machine that a name or address means, if any. It asks no network. */
export function teamMeant(machine: Machine, typed: string): Team | undefined {
  return findKnown(listTeams(machine), typed)[0]
}

/** Returns the teams that some shares are with, of those that this machine is still in. */
export function teamsBehind(machine: Machine, shares: readonly Share[]): Team[] {
  const isWith = (team: Team): boolean =>
    shares.some(
      ({ isTeam, reader, network }) => isTeam && reader === team.address && network === team.network.name,
    )
  return shares.some(({ isTeam }) => isTeam) ? listTeams(machine).filter(isWith) : []
}

/** Returns the members of the teams that some shares are with, as they were last seen. Only the chain says who still is. */
export function membersBehind(machine: Machine, shares: readonly Share[]): Person[] {
  const members = teamsBehind(machine, shares).flatMap((team) => team.members)
  // A name that two teams give to different people must not stand for either.
  const isAmbiguous = ({ name, address }: Person): boolean =>
    findKnown(members, name ?? '').some((other) => other.address !== address)
  return members.map((member) => (isAmbiguous(member) ? { ...member, name: null } : member))
}
