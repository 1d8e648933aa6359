import type { Address, Hex, LocalAccount } from 'viem'
import { withChain } from '../chain/chain'
import type { NetworkChoice } from '../chain/network-choice'
import { type ChainGrant, readAllGrants, readGrants } from '../chain/read-grants'
import { withWalletTurn } from '../chain/wallet-turn'
import { type Landed, MAX_CHANGES, writeGrants } from '../chain/write-grants'
import type { Machine } from '../machine'
import { listShares, noteRevocation, revokeShare, type Share } from '../store/access/shares'
import type { ProjectAccess } from './kept-network'
import { grantOf, reconcile } from './reconcile'

/** What to revoke. Leaving out a list means every reader, or every folder. */
export type Target = { readers?: readonly Address[]; folders?: readonly string[] }

/** Ends the target's shares on this machine, on every network, and returns them. No read completes after it. */
export function revokeHere({ access, machine }: ProjectAccess, { readers, folders }: Target): Share[] {
  return access.write(() => {
    const targeted = (): Share[] =>
      listShares(access).filter(
        ({ reader, folder }) => (readers?.includes(reader) ?? true) && (folders?.includes(folder) ?? true),
      )
    for (const share of targeted()) revokeShare(access, share, machine.now())
    return targeted()
  })
}

export type RevokeOnChainOptions = {
  network: NetworkChoice
  account: LocalAccount
  repos: readonly ProjectAccess[]
  target: Target
  /** Also revoke what the chain lists for the readers and no repo has a record of. */
  unrecorded: boolean
  progress: (step: string) => void
}

export type Revoked = Landed & { transactions: Hex[]; grants: ChainGrant[] }

/** Removes the target's grants from the chain, after any share still pending, and returns those it removed. */
export function revokeOnChain(machine: Machine, options: RevokeOnChainOptions): Promise<Revoked> {
  const { account, repos, target } = options
  const mine = { network: options.network.name, owner: account.address }
  return withChain(machine, options.network, (chain) =>
    withWalletTurn(chain, account, async () => {
      // Again, because a share that had the turn first may have been recorded since.
      for (const repo of repos) revokeHere(repo, target)
      const records = repos.map(({ access }) => ({ access, shares: listShares(access, mine) }))
      const recorded = records.flatMap(({ shares }) => shares)
      const open = recorded.filter(({ state }) => state === 'pending' || state === 'revoking')
      const readers = target.readers && [...new Set([...target.readers, ...open.map(({ reader }) => reader)])]
      const { head, grants } = await (readers
        ? readGrants(chain, mine.owner, readers)
        : readAllGrants(chain, mine.owner))

      const ended = recorded.filter(({ state }) => state === 'revoking' || state === 'revoked')
      const doomed = grants.filter(
        (grant) =>
          (options.unrecorded && (target.readers?.includes(grant.reader) ?? true)) ||
          ended.some((share) => grantOf([grant], share)),
      )
      for (const { access, shares } of records)
        reconcile(access, {
          shares: shares.filter(({ reader }) => readers?.includes(reader) ?? true),
          grants,
          final: true,
        })

      let landed: Landed = { transaction: null, blockNumber: head.blockNumber }
      const transactions: Hex[] = []
      for (let from = 0; from < doomed.length; from += MAX_CHANGES) {
        const batch = doomed.slice(from, from + MAX_CHANGES)
        options.progress(`Sending to ${chain.name}`)
        landed = await writeGrants(
          chain,
          account,
          batch.map(({ reader, folderId }) => ({ kind: 'unshare', reader, folderId })),
        )
        if (landed.transaction) transactions.push(landed.transaction)
        for (const { access, shares } of records)
          for (const share of shares) if (grantOf(batch, share)) noteRevocation(access, share, 'revoked')
      }
      return { ...landed, transactions, grants: doomed }
    }),
  )
}
