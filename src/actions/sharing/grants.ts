import type { Admitted } from '../../access/admit'
import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { withChain } from '../../chain/chain'
import { LOCAL, type NetworkChoice, type NetworkFlags } from '../../chain/network-choice'
import { readAllGrants } from '../../chain/read-grants'
import { findWallet } from '../../chain/wallet/wallet'
import { settleIfIdle } from '../../chain/wallet-turn'
import { type KnownProject, withEveryProject } from '../../project/every-project'
import { nameOf } from '../../remote/peers'
import { type GrantView, readPeerGrants, viewOf } from '../../sharing/grant-view'
import { listPeers } from '../../sharing/machine-database'
import { networkHere } from '../../sharing/network-here'
import { type Whereabouts, whereabouts } from '../../sharing/on-chain'
import { grantOf, reconcile } from '../../sharing/reconcile'
import type { ShownState, Suspension } from '../../sharing/suspension'
import { shownState, suspensionIn } from '../../sharing/suspension'
import { listShares, type Share } from '../../store/access/shares'

export type GrantsResult = Whereabouts & {
  /** This machine's wallet, if it has one. */
  address: string | null
  /** Those made from this machine, in any repo, then those made to it by joined owners. */
  grants: GrantView[]
  /** Transactions that are sent and not yet mined. */
  pending: string[]
  /** Joined owners whose grants are on their own `local` network, which nobody else can read. */
  unchecked: string[]
}

type NamedShare = Share & { here: ShownState; repo: string | undefined }

/** Returns every grant that the chain holds from this wallet, and to it from joined owners. It needs no key. */
export async function grants(context: Context, flags: NetworkFlags = {}): Promise<GrantsResult> {
  requireOwner(context, 'list grants')
  const { machine } = context
  const network = networkHere(context, flags)
  const address = findWallet(machine)?.address
  const given = await withEveryProject(machine, (repos) => readGiven(context, network, repos, address))

  const peers = listPeers(machine)
  const received: GrantView[] = []
  for (const peer of peers)
    for (const [name, held] of address ? await readPeerGrants(machine, peer, address, flags) : [])
      for (const grant of held) {
        const { repo, path } = peer.folders.find(({ folderId }) => folderId === grant.folderId) ?? {}
        received.push(viewOf(name, grant, { repo, path, ownerName: peer.name }))
      }
  return {
    ...whereabouts(network.name),
    address: address ?? null,
    grants: [...given.grants, ...received],
    pending: given.pending,
    unchecked: peers.filter(({ networks }) => networks.some(({ name }) => name === LOCAL)).map(nameOf),
  }
}

async function readGiven(
  context: Admitted<'owner'>,
  network: NetworkChoice,
  repos: KnownProject[],
  address: `0x${string}` | undefined,
): Promise<Pick<GrantsResult, 'grants' | 'pending'>> {
  const suspensions = await Promise.all(repos.map((known) => suspensionOf(context, known)))
  const recorded = (): NamedShare[] =>
    repos.flatMap((repo, at) => sharesOf(repo, network.name, suspensions[at]))
  // A wallet that was replaced, or is only in another shell's environment, still has its grants.
  const owners = new Set([...(address ? [address] : []), ...recorded().map(({ owner }) => owner)])
  return withChain(context.machine, network, async (chain) => {
    const found: Pick<GrantsResult, 'grants' | 'pending'> = { grants: [], pending: [] }
    for (const owner of owners) {
      found.pending.push(...(await settleIfIdle(chain, owner)))
      const records = repos.map(({ access }) => ({
        access,
        shares: listShares(access, { network: network.name, owner }),
      }))
      const { grants } = await readAllGrants(chain, owner)
      for (const { access, shares } of records) reconcile(access, { shares, grants, final: false })
      const shares = recorded()
      for (const grant of grants) {
        const { repo, folder: path, readerName, here } = grantOf(shares, grant) ?? {}
        found.grants.push(viewOf(network.name, grant, { repo, path, readerName, here }))
      }
    }
    return found
  })
}

function sharesOf(
  { access, repo }: KnownProject,
  network: string,
  suspension: Suspension | undefined,
): NamedShare[] {
  return listShares(access, { network }).map((share) => ({
    ...share,
    repo: repo?.name,
    here: shownState(share, suspension),
  }))
}

/** Listing grants is the way out of a damaged memory or repo, so neither may stop it. */
async function suspensionOf(
  { projects }: Admitted<'owner'>,
  { repo, access }: KnownProject,
): Promise<Suspension | undefined> {
  try {
    const checkout = repo && listShares(access).length > 0 ? projects.existing(repo) : undefined
    return checkout && (await suspensionIn(checkout))
  } catch {
    return undefined
  }
}
