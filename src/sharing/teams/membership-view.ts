import { keccak256, toHex } from 'viem'
import type { Chain } from '../../chain/chain'
import { explorerUrl } from '../../chain/network-choice'
import { checkRead } from '../../chain/teams/check-read'
import type { Role } from '../../chain/teams/roles'
import { expiryOf } from '../expiry'
import type { Person } from '../known-people'

/** What the chain says of one account in a team: the second of the two checks behind a member's read. */
export type MembershipView = Person & {
  /** The team's own contract, and its read tab on the explorer. */
  contract: string
  contractUrl: string | null
  role: Role | null
  live: boolean
  expiresAt: string | null
  /** The exact arguments for `hasRole` there. */
  hasRole: { role: string; account: string }
}

const READER_ROLE = keccak256(toHex('READER_ROLE'))

/** Returns a person's membership as results report it. */
export async function viewMembership(
  chain: Chain,
  team: `0x${string}`,
  { address, name }: Person,
): Promise<MembershipView> {
  const { member } = await checkRead(chain, { team, reader: address, folders: [] })
  return {
    address,
    name,
    contract: team,
    contractUrl: explorerUrl(chain.name, `address/${team}#readContract`),
    role: member?.role ?? null,
    live: member !== null,
    expiresAt: expiryOf(member?.expiresAt ?? null),
    hasRole: { role: READER_ROLE, account: address },
  }
}
