import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { withChain } from '../../chain/chain'
import { explorerUrl } from '../../chain/network-choice'
import { roleOn } from '../../chain/teams/read-roster'
import type { Role } from '../../chain/teams/roles'
import { findWallet } from '../../chain/wallet/wallet'
import { toKnosError } from '../../errors'
import type { Machine } from '../../machine'
import { askTimeoutOf } from '../../remote/ask-timeout'
import { requireHub } from '../../remote/hub/call-hub'
import { findHub } from '../../remote/hub/find-hub'
import { hubInTime } from '../../remote/hub/hub-in-time'
import { expiryOf } from '../../sharing/expiry'
import { chooseTeam, type TeamFlags } from '../../sharing/teams/choose-team'
import { refreshRoster } from '../../sharing/teams/refresh-roster'
import type { SliceView } from '../../sharing/teams/slice-view'
import { sliceView } from '../../sharing/teams/slice-view'
import type { CachedSlice } from '../../sharing/teams/team-cache'
import type { Team } from '../../sharing/teams/team-records'
import { storedTeam } from '../../sharing/teams/team-records'
import { type TeamView, teamView } from '../../sharing/teams/team-view'
import { refreshGiven } from '../../team/refresh-given'

export type TeamRosterParameters = TeamFlags

export type TeamRosterResult = TeamView & {
  /** The explorer's read tab, on a network that has one. */
  contractUrl: string | null
  /** This wallet's role, or null if it is not in the team. */
  role: Role | null
  /** `limited` is true of a reader who may read only some folders. */
  members: { name: string | null; address: string; role: Role; expiresAt: string | null; limited: boolean }[]
  expired: { name: string | null; address: string; expiresAt: string | null }[]
  /** `trouble` says why it does not answer. */
  hub: { name: string | null; address: string; url: string | null; answers: boolean; trouble?: string } | null
  /** Who shares what, as the hub has it. Empty if it does not answer. */
  shares: SliceView[]
  muted: boolean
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
  const { slices, ...reach } = await askAfterHub(
    machine,
    team,
    roleOn(roster, findWallet(machine)?.address) === 'hub',
  )
  const names = storedTeam(machine, team)?.members ?? []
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
    hub: hub && { ...hub, ...reach },
    shares: slices.map((slice) => sliceView(names, slice)),
    muted: team.muted ?? false,
    invites: invites.map(({ name, key, role, state, lapsesAt }) => {
      return { name, key, role, lapsed: state === 'lapsed', lapsesAt: expiryOf(lapsesAt) }
    }),
  }
}

type Reach = { url: string | null; answers: boolean; trouble?: string; slices: CachedSlice[] }

async function askAfterHub(machine: Machine, team: Team, isOnlyHub: boolean): Promise<Reach> {
  let url: string | null = null
  try {
    const { pin } = await findHub(machine, team)
    url = pin.url
    const given = await hubInTime(machine, team, askTimeoutOf(machine.env), async (signal) => {
      await requireHub(machine, team, pin, signal)
      return isOnlyHub || !pin.role ? undefined : refreshGiven(machine, team, { pin, signal })
    })
    return { url, answers: true, slices: given?.slices ?? [] }
  } catch (error) {
    return { url, answers: false, trouble: toKnosError(error).message, slices: [] }
  }
}
