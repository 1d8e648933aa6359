import { type Address, type Hex, zeroAddress } from 'viem'
import type { Chain } from '../chain'
import type { Head } from '../fresh'
import { callEach } from './call-each'
import { type Role, roleOf } from './roles'
import { hashOrNull, openName, type TeamAt, type TeamOnChain, viewTeam } from './view-team'

/** In the order of the contract's `InviteState`, whose zero is unknown. */
const STATES = ['open', 'accepted', 'withdrawn', 'lapsed'] as const

export type Invite = {
  /** The address of the invite's key. */
  key: Address
  state: (typeof STATES)[number]
  name: string | null
  sealedName: Hex
  role: Role
  /** Seconds from acceptance, or null for no expiry. */
  duration: number | null
  /** Seconds since the epoch. An invite lapses sooner if its admin stops being one. */
  lapsesAt: number
  only: Hex | null
  acceptedBy: Address | null
}

/** Returns what became of an invite, or nothing if the team never had it. */
export async function readInvite(chain: Chain, team: TeamOnChain, key: Address): Promise<Invite | undefined> {
  const { head, value } = await viewTeam(chain, team, (at) => invitesAt(chain, team, at, [key]))
  return value.map((invite) => asOf(head, invite))[0]
}

/** Returns the invites of some keys, as one block has them. */
export async function invitesAt(
  chain: Chain,
  team: TeamOnChain,
  at: TeamAt,
  keys: readonly Address[],
): Promise<Invite[]> {
  return (await callEach(chain, at, 'inviteOf', keys)).flatMap((found, index) => {
    const state = STATES[found.state - 1]
    if (!state) return []
    return {
      key: keys[index] as Address,
      state,
      name: openName(team, found.sealedName),
      sealedName: found.sealedName,
      role: roleOf(found.rank) as Role,
      duration: found.duration || null,
      lapsesAt: Number(found.lapsesAt),
      only: hashOrNull(found.only),
      acceptedBy: found.acceptedBy === zeroAddress ? null : found.acceptedBy,
    }
  })
}

/** Returns an invite as it is at the head's time, which on an idle node is later than its last block's. */
export function asOf({ timestamp }: Head, invite: Invite): Invite {
  return invite.state === 'open' && timestamp >= invite.lapsesAt ? { ...invite, state: 'lapsed' } : invite
}
