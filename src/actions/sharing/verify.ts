import { posix } from 'node:path'
import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { pathOf } from '../../access/typed-path'
import { withChain } from '../../chain/chain'
import { LOCAL, type NetworkFlags } from '../../chain/network-choice'
import { type ChainGrant, readGrants, roleFor } from '../../chain/read-grants'
import { findWallet } from '../../chain/wallet/wallet'
import { settleIfIdle } from '../../chain/wallet-turn'
import { KnosError } from '../../errors'
import type { Checkout } from '../../project/project'
import { findPeer } from '../../remote/peers'
import { isWithin } from '../../repo/paths'
import { type GrantView, readPeerGrants, viewOf } from '../../sharing/grant-view'
import { networkFor } from '../../sharing/kept-network'
import { findKnown, readersOf } from '../../sharing/known-people'
import { listPeers, type Peer } from '../../sharing/machine-database'
import { readersByName, resolvePeople } from '../../sharing/people'
import { type GrantKey, grantOf, reconcile } from '../../sharing/reconcile'
import { repoHere } from '../../sharing/repo-here'
import { shownState, suspensionIn } from '../../sharing/suspension'
import { membersBehind } from '../../sharing/teams/as-reader'
import { viewMembership } from '../../sharing/teams/membership-view'
import { listShares } from '../../store/access/shares'

export type VerifyParameters = NetworkFlags & {
  folder: string
  /** The reader. On a teammate's machine it may be left out. */
  reader?: string | undefined
  /** On a teammate's machine: which joined owner. */
  owner?: string | undefined
}

/**
 * Returns what the chain alone says of a folder's grant, on the owner's machine or the teammate's. If only
 * a parent folder's grant is live, it returns that one. It needs no key.
 */
export async function verify(context: Context, parameters: VerifyParameters): Promise<GrantView> {
  requireOwner(context, 'verify a grant')
  const { machine } = context
  const peers = parameters.owner === undefined ? listPeers(machine) : [findPeer(machine, parameters.owner)]
  const address = findWallet(machine)?.address
  const typed = parameters.reader?.trim().toLowerCase()
  // "With" reads naturally as either party, so a joined owner's name is taken too.
  const named = peers.filter(({ owner, name }) =>
    [undefined, address?.toLowerCase(), owner.toLowerCase(), name?.toLowerCase() ?? undefined].includes(
      typed,
    ),
  )

  const checkout = parameters.owner === undefined ? repoHere(context) : undefined
  const given =
    checkout && typed !== undefined ? await checkGiven(context, checkout, parameters, named.length > 0) : []
  const views =
    given.length > 0 || !address ? given : await checkReceived(context, named, address, parameters)
  const [best] = views.sort(
    (a, b) =>
      Number(b.live) - Number(a.live) ||
      Number(b.here !== null) - Number(a.here !== null) ||
      depthOf(b) - depthOf(a),
  )
  if (best) return best
  if (checkout && typed === undefined && listShares(checkout.access).length > 0)
    throw new KnosError('not_shared', 'No reader was named, so there is no grant to check.', {
      hint: 'Add --with <who>. `knos grants` lists the readers.',
    })
  throw new KnosError('not_shared', `This machine knows of no grant of ${parameters.folder.trim()}.`, {
    hint: 'An owner runs this in the repo, with --with <who>. A teammate runs `knos join` first, and again after a new share.',
  })
}

async function checkGiven(
  context: Context,
  checkout: Checkout,
  parameters: VerifyParameters,
  mayBePeer: boolean,
): Promise<GrantView[]> {
  const { machine, access, repo } = checkout
  const network = networkFor(machine, checkout, parameters)
  const path = pathOf(context, repo, parameters.folder)
  const covering = listShares(access).filter(({ folder }) => isWithin(path, folder))
  const typed = parameters.reader ?? ''
  const readers = readersByName(listShares(access))
  const known = [...readers, ...membersBehind(machine, covering)]
  const isTheirs = findKnown([...readersOf(covering), ...known.slice(readers.length)], typed).length > 0
  if (covering.length === 0 || (mayBePeer && !isTheirs)) return []
  const [asked] = await resolvePeople(machine, typed, { known, network })
  // A person may read by a grant of their own, or by one to a team.
  const teams = readersOf(covering.filter((share) => share.isTeam && share.network === network.name))
  const isTeam = (reader: string): boolean => teams.some(({ address }) => address === reader)
  const grantees = new Map(
    [asked, ...(isTeam(asked.address) ? [] : teams)].map((each) => [each.address, each.name]),
  )
  const own = findWallet(machine)?.address
  const person = isTeam(asked.address)
    ? own && (findKnown(known, own)[0] ?? { address: own, name: null })
    : asked
  const suspension = await suspensionIn(checkout)

  return withChain(machine, network, async (chain) => {
    const views: GrantView[] = []
    for (const owner of new Set(covering.map((share) => share.owner))) {
      await settleIfIdle(chain, owner)
      for (const [reader, readerName] of grantees) {
        const theirs = { network: network.name, owner, reader }
        const shares = listShares(access, theirs)
        const { grants } = await readGrants(chain, owner, [reader])
        reconcile(access, { shares, grants, final: false })
        const member = isTeam(reader) && person ? await viewMembership(chain, reader, person) : undefined
        for (const { folder: path, folderId } of covering) {
          const key = { owner, reader, folderId }
          const share = grantOf(listShares(access, theirs), key)
          const here = share && shownState(share, suspension)
          const view = viewOf(network.name, heldOrNot(grants, key), {
            repo: repo.name,
            path,
            readerName,
            here,
          })
          if (!member) views.push(view)
          else views.push({ ...view, member, live: view.live && (reader === asked.address || member.live) })
        }
      }
    }
    return views
  })
}

async function checkReceived(
  { machine }: Context,
  peers: Peer[],
  reader: `0x${string}`,
  parameters: VerifyParameters,
): Promise<GrantView[]> {
  const wanted = posix
    .normalize(parameters.folder.trim().normalize().replaceAll('\\', '/'))
    .replace(/(?<=.)\/$/, '')
  const views: GrantView[] = []
  for (const peer of peers) {
    const covering = peer.folders.filter(
      ({ repo, path }) => isWithin(wanted, path) || wanted === posix.join(repo, path),
    )
    if (covering.length === 0) continue
    if (covering.every(({ network }) => network === LOCAL))
      throw new KnosError(
        'cannot_verify',
        `That grant is on its owner's local network, which no other machine can read.`,
        { hint: 'Ask them to run `knos network use base-sepolia` and share again.' },
      )
    const grants = await readPeerGrants(machine, peer, reader, parameters)
    for (const { repo, path, folderId, network } of covering) {
      const grant = heldOrNot(grants.get(network) ?? [], { owner: peer.owner, reader, folderId })
      views.push(viewOf(network, grant, { repo, path, ownerName: peer.name }))
    }
  }
  return views
}

function heldOrNot(grants: readonly ChainGrant[], key: GrantKey): ChainGrant {
  return (
    grantOf(grants, key) ?? { ...key, role: roleFor(key.owner, key.folderId), expiresAt: null, live: false }
  )
}

function depthOf({ path }: GrantView): number {
  return path === '.' ? 0 : (path?.length ?? 0)
}
