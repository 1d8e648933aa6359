import { type Address, type Hex, zeroAddress } from 'viem'
import { readContract } from 'viem/actions'
import { SECOND } from '../../text/time'
import { abi } from '../artifacts/knos-team'
import type { Chain } from '../chain'
import type { Head } from '../fresh'
import { NEVER } from '../read-grants'
import { callEach } from './call-each'
import { asOf, type Invite, invitesAt } from './read-invites'
import { type Role, roleOf } from './roles'
import { hashOrNull, openName, type TeamOnChain, viewTeam } from './view-team'

/** The name is null if the team's secret does not open it. */
export type Named = { address: Address; name: string | null }

export type Member = Named & {
  role: Role
  /** Seconds since the epoch, or null for never. */
  expiresAt: number | null
  /** The hash of the folders that a reader is limited to. */
  only: Hex | null
}

export type Roster = {
  head: Head
  /** Who may read now: not expired by the chain's clock, nor by this machine's. */
  members: Member[]
  /** Those whose time ran out, and whom nobody has removed. */
  expired: Omit<Member, 'role'>[]
  /** It need not be a member. */
  hub: Named | null
  /** Neither used nor withdrawn: open, or lapsed. */
  invites: Invite[]
}

/** Returns who is in a team, who is its hub and who is invited, from one fresh block. */
export async function readRoster(chain: Chain, team: TeamOnChain): Promise<Roster> {
  const { client, machine } = chain
  const { head, value } = await viewTeam(chain, team, async (at) => {
    const [standings, { hub }, keys] = await Promise.all([
      readContract(client, { ...at, abi, functionName: 'roster' }),
      readContract(client, { ...at, abi, functionName: 'settings' }),
      readContract(client, { ...at, abi, functionName: 'inviteKeys' }),
    ])
    const [hubs, invites] = await Promise.all([
      callEach(chain, at, 'standingOf', hub === zeroAddress ? [] : [hub]),
      invitesAt(chain, team, at, keys),
    ])
    return { standings, hub: hubs[0], invites }
  })

  const now = Math.max(head.timestamp, machine.now() / SECOND)
  const roster: Roster = {
    head,
    members: [],
    expired: [],
    hub: value.hub ? { address: value.hub.account, name: openName(team, value.hub.sealedName) } : null,
    invites: value.invites.map((invite) => asOf(head, invite)),
  }
  for (const { account, rank, expiresAt, only, sealedName } of value.standings) {
    const role = roleOf(rank)
    const entry = {
      address: account,
      name: openName(team, sealedName),
      expiresAt: expiresAt === NEVER ? null : Number(expiresAt),
      only: hashOrNull(only),
    }
    if (role && now < expiresAt) roster.members.push({ ...entry, role })
    else roster.expired.push(entry)
  }
  return roster
}

/** Returns an address's rank, or `hub` for a hub that has none, or null for one that is not in the team. */
export function roleOn({ members, hub }: Roster, address: string | undefined): Role | null {
  const member = members.find((each) => each.address === address)
  return member?.role ?? (hub && hub.address === address ? 'hub' : null)
}
