import { withChain } from '../chain/chain'
import { chooseNetwork, LOCAL, type NetworkChoice, type NetworkFlags } from '../chain/network-choice'
import { type ChainGrant, readGrants } from '../chain/read-grants'
import type { Machine } from '../machine'
import { expiryOf } from './expiry'
import type { Peer } from './machine-database'
import { type Whereabouts, whereabouts } from './on-chain'
import type { ShownState } from './suspension'
import type { MembershipView } from './teams/membership-view'

/** What the chain says of one grant, with the names that this machine knows for it. */
export type GrantView = Whereabouts & {
  owner: string
  ownerName: string | null
  reader: string
  readerName: string | null
  /** Null where this machine has no record of the folder id. */
  repo: string | null
  path: string | null
  folderId: string
  role: string
  live: boolean
  expiresAt: string | null
  /** The exact arguments for `hasRole` on the explorer's read tab. */
  hasRole: { role: string; account: string }
  /** For a grant from this machine: its record here. Only an active one is served. */
  here: ShownState | null
  /** From `verify`, for a grant to a team: the member who was asked about, or else this wallet. */
  member?: MembershipView
}

type Names = Partial<Pick<GrantView, 'ownerName' | 'readerName' | 'repo' | 'path' | 'here'>>

/** Returns a grant as results report it. */
export function viewOf(network: string, { expiresAt, ...grant }: ChainGrant, names: Names): GrantView {
  const { ownerName = null, readerName = null, repo = null, path = null, here = null } = names
  const hasRole = { role: grant.role, account: grant.reader }
  return {
    ...whereabouts(network),
    ...grant,
    ownerName,
    readerName,
    repo,
    path,
    expiresAt: expiryOf(expiresAt),
    hasRole,
    here,
  }
}

/** Returns how this machine reaches one of an owner's networks. `--rpc-url` applies; `--network` cannot. */
function peerNetwork({ env }: Machine, kept: NetworkChoice, { rpcUrl }: NetworkFlags): NetworkChoice {
  return kept.name === LOCAL ? kept : chooseNetwork({ env, kept, rpcUrl })
}

/** Returns a joined owner's grants to `reader`, by network. Nobody else can read an owner's `local` one. */
export async function readPeerGrants(
  machine: Machine,
  { owner, networks }: Pick<Peer, 'owner' | 'networks'>,
  reader: `0x${string}`,
  flags: NetworkFlags,
): Promise<Map<string, ChainGrant[]>> {
  const grants = new Map<string, ChainGrant[]>()
  for (const kept of networks.filter(({ name }) => name !== LOCAL)) {
    const answer = await withChain(machine, peerNetwork(machine, kept, flags), (chain) =>
      readGrants(chain, owner, [reader]),
    )
    grants.set(kept.name, answer.grants)
  }
  return grants
}
