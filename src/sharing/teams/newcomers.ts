import { withChain } from '../../chain/chain'
import { waitingAtMost } from '../../chain/patience'
import type { Named, Roster } from '../../chain/teams/read-roster'
import type { Share } from '../../store/access/shares'
import { settings } from '../../store/settings'
import { SECOND } from '../../text/time'
import type { ProjectAccess } from '../kept-network'
import { networkFor } from '../kept-network'
import { teamsBehind } from './as-reader'
import { refreshRoster } from './refresh-roster'
import type { Team } from './team-records'

export type TeamNews = {
  name: string
  address: string
  /** Who has joined since the owner last shared or looked; null if the chain could not be asked. */
  newMembers: Named[] | null
}

/** A team must not hold up local work. */
const WAIT_MS = 2 * SECOND

const seenSetting = ({ address }: Team): string => `members seen of ${address}`

/** Notes that the owner of a project now knows who is in a team. */
export function noteMembersSeen({ access }: ProjectAccess, team: Team, { members }: Roster): void {
  settings.set(
    access,
    seenSetting(team),
    members.map(({ address }) => address),
  )
}

/** Returns who is new in each team that some shares are with, and counts them as seen. An admin can admit anyone. */
export function teamNews(project: ProjectAccess, shares: readonly Share[]): Promise<TeamNews[]> {
  return Promise.all(
    teamsBehind(project.machine, shares).map(async (team) => ({
      name: team.name,
      address: team.address,
      newMembers: await newcomersIn(project, team).catch(() => null),
    })),
  )
}

async function newcomersIn(project: ProjectAccess, team: Team): Promise<Named[]> {
  const { machine, access } = project
  const hurried = { ...machine, env: waitingAtMost(machine.env, WAIT_MS) }
  const roster = await withChain(hurried, networkFor(machine, project), (chain) => refreshRoster(chain, team))
  const seen = settings.get<string[]>(access, seenSetting(team)) ?? []
  noteMembersSeen(project, team, roster)
  return roster.members
    .filter(({ address }) => !seen.includes(address))
    .map(({ address, name }) => ({ address, name }))
}
