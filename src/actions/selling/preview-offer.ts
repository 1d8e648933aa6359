import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import type { Offer } from '../../market/offer'
import { DEFAULT_PRICE, formatPrice, parsePrice } from '../../market/price'
import { defaultBranch } from '../../repo/branches'
import { checkoutToRead } from '../../sources/refresh'
import { previewShare, type SharePreview } from '../sharing/preview-share'

export type PreviewOfferParameters = {
  folders: readonly string[]
  /** In USDC, for one question; "0.01" by default. */
  price?: string | undefined
}

export type OfferPreview = Omit<SharePreview, 'grants'> &
  Pick<Offer, 'folders' | 'branch'> & { repo: string; price: string }

/** Returns what selling these folders would expose, and what it would not and why. It starts nothing. */
export async function previewOffer(
  context: Context,
  parameters: PreviewOfferParameters,
): Promise<OfferPreview> {
  requireOwner(context, 'sell')
  const price = formatPrice(parsePrice(parameters.price ?? DEFAULT_PRICE))
  const { repo } = await checkoutToRead(context)
  const branch = await defaultBranch(repo)
  const { grants, hidden, ...exposed } = await previewShare(context, { folders: parameters.folders, branch })
  // A share's reasons name flags that would widen it. An offer has no such flags.
  const reasons = hidden
    .filter(({ kind }) => kind !== 'session')
    .map((each) => ({ ...each, reason: each.reason.replace(/ \(see --\w+\)$/, '') }))
  const turns = hidden.reduce((sum, { kind, count }) => sum + (kind === 'session' ? count : 0), 0)
  if (turns > 0) reasons.push({ kind: 'session', count: turns, reason: 'never sold' })
  return {
    repo: repo.name,
    folders: grants.map(({ folder }) => folder),
    branch,
    price,
    ...exposed,
    hidden: reasons,
  }
}
