import type { LocalContext } from '../access/admit'
import { isName, parseAddress } from '../chain/address'
import { KnosError } from '../errors'
import type { Machine } from '../machine'
import { findPeer, nameOf } from '../remote/peers'
import { findRepo, locateRepo } from '../repo/find-repo'
import { countStranger, listPeers } from '../sharing/machine-database'
import { findKnown, readersOf } from '../sharing/people'
import { listShares } from '../store/access/shares'
import { grantedMemory } from './granted'
import type { NamedMemory, ReadRoute } from './memory'

/** Returns the memories for a local query that involves somebody else: theirs for us, or ours for them. */
export async function chooseShared(
  context: LocalContext,
  { onBehalfOf, from }: ReadRoute,
): Promise<NamedMemory[]> {
  const { machine } = context
  const isOurs = onBehalfOf === undefined || (await isOwnWallet(machine, onBehalfOf))
  if (from !== undefined && !isOurs)
    throw new KnosError(
      'wrong_caller',
      "A teammate can be asked only on behalf of this machine's own wallet.",
      {
        hint: 'Leave out on_behalf_of.',
      },
    )
  if (from !== undefined || (isOurs && listPeers(machine).length > 0)) return joinedMemories(machine, from)
  return grantedMemories(context, onBehalfOf ?? '', isOurs)
}

/** The owner that `from` names, as `owner` or `owner/repo`, or else all. */
async function joinedMemories(machine: Machine, from: string | undefined): Promise<NamedMemory[]> {
  const { remoteMemory } = await import('./remote')
  const [who, repo] = from?.split('/', 2) ?? []
  const peers = who === undefined ? listPeers(machine) : [findPeer(machine, who)]
  return peers.map((peer) => ({
    memory: remoteMemory(machine, peer, { repo: repo?.trim() || undefined, amongOthers: peers.length > 1 }),
    owner: { address: peer.owner, name: nameOf(peer) },
  }))
}

function grantedMemories(context: LocalContext, typed: string, needsNoRepo: boolean): NamedMemory[] {
  const { machine, cwd, projects } = context
  const repo = needsNoRepo ? locateRepo(machine, cwd) : findRepo(machine, cwd)
  const checkout = repo && projects.has(repo) ? projects.checkout(repo) : undefined
  // Only names that a share has stored count. A look-up would let a question reach the network.
  const shares = checkout ? listShares(checkout.access).toSorted((a, b) => b.sharedAt - a.sharedAt) : []
  const [known] = /^\s*0x\w+\s*$/i.test(typed) ? [] : findKnown(readersOf(shares), typed)
  const reader = known?.address ?? (isName(typed) ? undefined : parseAddress(typed))
  if (checkout && reader && shares.some((share) => share.reader === reader))
    return [{ memory: grantedMemory(context, checkout, { reader }) }]
  countStranger(machine)
  return []
}

async function isOwnWallet(machine: Machine, typed: string): Promise<boolean> {
  const { findWallet } = await import('../chain/wallet/wallet')
  try {
    return findWallet(machine)?.address === parseAddress(typed)
  } catch {
    // Checking a grant needs no key, so a damaged one is no reason to fail.
    return false
  }
}
