import type { Address } from 'viem'
import { withChain } from '../chain/chain'
import { readGrants } from '../chain/read-grants'
import { isInForce, listShares, type Share } from '../store/access/shares'
import { keptNetwork, networkFor, type RepoAccess } from './kept-network'
import { grantOf, reconcile } from './reconcile'

/** The block is null if nothing here was worth asking the chain about. */
export type LiveShares = { shares: Share[]; blockNumber: number | null }

/** `owner` narrows it to one wallet's shares. */
export type Whose = { reader: Address; owner?: Address }

/**
 * Returns the shares that are both active on this machine and live on the chain right now. It costs one
 * `eth_call` and caches nothing. Throws if the chain cannot be asked.
 */
export async function liveShares(repo: RepoAccess, whose: Whose): Promise<LiveShares> {
  const shares = sharesHere(repo, whose).filter(({ state }) => state === 'active' || state === 'pending')
  if (shares.length === 0) return { shares, blockNumber: null }

  // There is more than one owner only if the wallet was replaced.
  const owners = [...new Set(shares.map(({ owner }) => owner))]
  const answers = await withChain(repo.machine, networkFor(repo.machine, repo), (chain) =>
    Promise.all(owners.map((owner) => readGrants(chain, owner, [whose.reader]))),
  )
  const grants = answers.flatMap((answer) => answer.grants)
  reconcile(repo.access, { shares, grants, final: false })
  return {
    shares: activeShares(repo, whose).filter((share) => grantOf(grants, share)?.live),
    blockNumber: Math.min(...answers.map(({ head }) => head.blockNumber)),
  }
}

/** Returns whether each share is still in force here on the same terms. It asks no network. */
export function stillStand(repo: RepoAccess, whose: Whose, shares: readonly Share[]): boolean {
  const active = new Set(activeShares(repo, whose).map((share) => JSON.stringify(share)))
  return shares.every((share) => active.has(JSON.stringify(share)))
}

function activeShares(repo: RepoAccess, whose: Whose): Share[] {
  const now = repo.machine.now()
  return sharesHere(repo, whose).filter((share) => isInForce(share, now))
}

function sharesHere(repo: RepoAccess, whose: Whose): Share[] {
  const network = keptNetwork(repo)?.name
  return network ? listShares(repo.access, { ...whose, network }) : []
}
