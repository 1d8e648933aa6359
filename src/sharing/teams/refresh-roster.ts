import type { Chain } from '../../chain/chain'
import { type Roster, readRoster } from '../../chain/teams/read-roster'
import { fold } from '../known-people'
import { type Team, updateTeam } from './team-records'

/** Returns the roster as the chain has it now, and notes its names in the machine's record. */
export async function refreshRoster(chain: Chain, team: Team): Promise<Roster> {
  const roster = await readRoster(chain, team)
  updateTeam(chain.machine, team, ({ members }) => ({ members: namesOn(roster, members) }))
  return roster
}

/** Returns the names on a roster, and then those seen earlier whose name and address nobody has taken over. */
export function namesOn({ members, hub, expired }: Roster, earlier: Team['members'] = []): Team['members'] {
  const names = members.flatMap(({ name, address }) => (name ? [{ name, address }] : []))
  for (const { name, address } of [...(hub ? [hub] : []), ...expired, ...earlier])
    if (name && !names.some((seen) => seen.address === address || fold(seen.name) === fold(name)))
      names.push({ name, address })
  return names
}
