import { unlessDiskRefuses } from '../errors'
import type { Checkout } from '../project/project'
import { suspensionIn } from '../sharing/suspension'
import { cachedOf } from '../sharing/teams/team-cache'
import type { Share } from '../store/access/shares'
import { listShares } from '../store/access/shares'
import type { LedgerItem } from './ledger'
import { withLedger } from './ledger'
import { planSlice } from './plan-slice'
import { mayAdd } from './slice-terms'

/** How many things that were taken back a hub may still serve, and how many of those nobody was told of. */
export type Undelivered = { all: number; untold: number }

type Hex = `0x${string}`

/** Returns what a team's hub has of a project and should not. It needs no network, wallet or record of the team. */
export function takenBack(checkout: Checkout, team: Hex): Promise<LedgerItem[]> {
  const { machine, access } = checkout
  const hasEnded = ({ state, endsAt }: Share): boolean =>
    state === 'revoked' || machine.now() >= (endsAt ?? Infinity)
  return withLedger(checkout, team, async (ledger) => {
    const head = ledger.head()
    const sent = listShares(access, { reader: team }).filter(({ folderId }) =>
      head?.folders.includes(folderId),
    )
    // A share that has ended on the chain is not served, whatever the hub still holds.
    if (!head || sent.every(hasEnded)) return []
    const suspension = await suspensionIn(checkout)
    const shares = sent.filter((share) => hasEnded(share) || (share.state === 'active' && !suspension(share)))
    const terms = { shares, rules: head.rules, mayAdd: mayAdd(cachedOf(machine, { address: team }).pin) }
    return (await planSlice(checkout, terms, ledger)).withdrawn
  })
}

/** Returns what the person must be told after a sync has failed, if anything, and notes that they were. */
export async function reportUndelivered(checkout: Checkout, team: Hex): Promise<Undelivered | undefined> {
  const left = await takenBack(checkout, team)
  if (left.length === 0) return undefined
  await withLedger(checkout, team, async (ledger) => unlessDiskRefuses(() => ledger.markReported(left)))
  return { all: left.length, untold: left.filter(({ reported }) => !reported).length }
}
