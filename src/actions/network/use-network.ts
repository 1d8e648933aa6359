import { checkoutOf, requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { withChain } from '../../chain/chain'
import type { NetworkFlags } from '../../chain/network-choice'
import { forgetChain } from '../../chain/outbox'
import { locateRepo } from '../../repo/find-repo'
import { keepDefaultNetwork, keepNetwork, networkFor } from '../../sharing/kept-network'
import { type Whereabouts, whereabouts } from '../../sharing/on-chain'
import { listShares } from '../../store/access/shares'

export type UseNetworkParameters = NetworkFlags & {
  /** Set it for repos that have none yet, and not for this one. Outside a repo it is always so. */
  asDefault?: boolean | undefined
  /** Forget the last receipt and unsettled transactions, for a development node that was started afresh. */
  reset?: boolean | undefined
}

export type UseNetworkResult = Whereabouts & {
  /** The repo that was switched, or null for the machine's default. */
  repo: string | null
  /** Shares on other networks. They are not served until they are made again on this one. */
  shareAgain: { path: string; reader: string; network: string }[]
}

/** Switches the repo's network, and returns the shares that must be made again. It sends nothing. */
export async function useNetwork(
  context: Context,
  parameters: UseNetworkParameters,
): Promise<UseNetworkResult> {
  requireOwner(context, 'switch networks')
  const { machine } = context
  const repo = parameters.asDefault || !locateRepo(machine, context.cwd) ? undefined : checkoutOf(context)
  const choice = networkFor(machine, repo, parameters)
  await withChain(machine, choice, async ({ network, outbox }) => {
    // A URL that was typed is tried first, so that a wrong one is never kept.
    if (choice.rpcUrls.length > 0) await network.request({ method: 'eth_blockNumber' })
    if (parameters.reset) forgetChain(outbox, network.key)
  })
  if (repo) keepNetwork(repo, choice)
  else keepDefaultNetwork(machine, choice)

  const active = repo ? listShares(repo.access).filter(({ state }) => state === 'active') : []
  const shareAgain = active
    .filter(
      ({ reader, folder }) =>
        !active.some(
          (each) => each.network === choice.name && each.reader === reader && each.folder === folder,
        ),
    )
    .map(({ folder, reader, network }) => ({ path: folder, reader, network }))
  return { ...whereabouts(choice.name), repo: repo?.repo.name ?? null, shareAgain }
}
