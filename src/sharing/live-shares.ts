import type { Address } from 'viem'
import { withChain } from '../chain/chain'
import { readGrants } from '../chain/read-grants'
import type { Checkout } from '../project/project'
import type { Share } from '../store/access/shares'
import { isInForce, listShares } from '../store/access/shares'
import type { ProjectAccess } from './kept-network'
import { keptNetwork, networkFor } from './kept-network'
import { grantOf, reconcile } from './reconcile'
import { suspensionIn } from './suspension'

/** `owner` narrows it to one wallet's shares. */
export type Whose = { reader: Address; owner?: Address }

/** What somebody may read of one project, as of one look at the chain. */
export type LiveShares = {
  shares: Share[]
  /** Null if nothing here was worth asking the chain about. */
  blockNumber: number | null
  /** Returns whether each share is still in force here on the same terms. It asks no network. */
  stillStand(): boolean
}

/**
 * Answers "what may this reader read now?": the shares that are both in force on this machine and live on
 * the chain. It costs one `eth_call` and caches nothing. Throws if the chain cannot be asked.
 */
export async function liveShares(checkout: Checkout, whose: Whose): Promise<LiveShares> {
  const { machine, access } = checkout
  const open = sharesHere(checkout, whose).filter(({ state }) => state === 'active' || state === 'pending')
  if (open.length === 0) return { shares: [], blockNumber: null, stillStand: () => true }
  // There is more than one owner only if the wallet was replaced.
  const owners = [...new Set(open.map(({ owner }) => owner))]
  const answers = await withChain(machine, networkFor(machine, checkout), (chain) =>
    Promise.all(owners.map((owner) => readGrants(chain, owner, [whose.reader]))),
  )
  const grants = answers.flatMap((answer) => answer.grants)
  reconcile(access, { shares: open, grants, final: false })
  const suspension = await suspensionIn(checkout)
  const inForce = (): Share[] =>
    sharesHere(checkout, whose).filter((share) => isInForce(share, machine.now()))
  const shares = inForce().filter((share) => grantOf(grants, share)?.live && !suspension(share))
  return {
    shares,
    blockNumber: Math.min(...answers.map(({ head }) => head.blockNumber)),
    stillStand(): boolean {
      const standing = new Set(inForce().map((share) => JSON.stringify(share)))
      return shares.every((share) => standing.has(JSON.stringify(share)))
    },
  }
}

function sharesHere(project: ProjectAccess, whose: Whose): Share[] {
  const network = keptNetwork(project)?.name
  return network ? listShares(project.access, { ...whose, network }) : []
}
