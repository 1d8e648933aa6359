import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { withChain } from '../../chain/chain'
import { explorerUrl } from '../../chain/network-choice'
import { roleOn } from '../../chain/teams/read-roster'
import type { Role } from '../../chain/teams/roles'
import { findWallet } from '../../chain/wallet/wallet'
import { expiryOf } from '../../sharing/expiry'
import { chooseTeam, type TeamFlags } from '../../sharing/teams/choose-team'
import { refreshRoster } from '../../sharing/teams/refresh-roster'
import { type TeamView, teamView } from '../../sharing/teams/team-view'

export type TeamRosterParameters = TeamFlags

export type TeamRosterResult = TeamView & {
  /** The explorer's read tab, on a network that has one. */
  contractUrl: string | null
  /** This wallet's role, or null if it is not in the team. */
  role: Role | null
  /** `limited` is true of a reader who may read only some folders. */
  members: { name: string | null; address: string; role: Role; expiresAt: string | null; limited: boolean }[]
  expired: { name: string | null; address: string; expiresAt: string | null }[]
  hub: { name: string | null; address: string } | null
  /** Those neither used nor withdrawn. `key` is the address of the code's key. */
  invites: { name: string | null; key: string; role: Role; lapsed: boolean; lapsesAt: string | null }[]
}

/** Returns a team's members, hub and unused invites, as the chain has them now. */
export async function teamRoster(
  context: Context,
  parameters: TeamRosterParameters = {},
): Promise<TeamRosterResult> {
  requireOwner(context, 'list a team')
  const { machine } = context
  const team = chooseTeam(machine, parameters)
  const roster = await withChain(machine, team.network, (chain) => refreshRoster(chain, team))
  const { hub, expired, invites } = roster
  const members = [...roster.members]
  if (hub && roleOn(roster, hub.address) === 'hub')
    members.push({ ...hub, role: 'hub', expiresAt: null, only: null })
  return {
    ...teamView(team),
    contractUrl: explorerUrl(team.network.name, `address/${team.address}#readContract`),
    role: roleOn(roster, findWallet(machine)?.address),
    members: members.map(({ name, address, role, expiresAt, only }) => {
      return { name, address, role, expiresAt: expiryOf(expiresAt), limited: only !== null }
    }),
    expired: expired.map(({ name, address, expiresAt }) => ({
      name,
      address,
      expiresAt: expiryOf(expiresAt),
    })),
    hub,
    invites: invites.map(({ name, key, role, state, lapsesAt }) => {
      return { name, key, role, lapsed: state === 'lapsed', lapsesAt: expiryOf(lapsesAt) }
    }),
  }
}
