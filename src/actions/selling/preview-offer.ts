import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { pathOf } from '../../access/typed-path'
import { grantsOf, type Offer } from '../../market/offer'
import { DEFAULT_PRICE, formatPrice, parsePrice } from '../../market/price'
import { defaultBranch } from '../../repo/branches'
import type { Exposure } from '../../sharing/exposure'
import { exposureOf } from '../../sharing/exposure'
import { formerFolder, requireOneDestination } from '../../sharing/former-folders'
import { planShares } from '../../sharing/plan-shares'
import { checkoutToRead } from '../../sources/refresh'
import { listWatched } from '../../store/access/watches'
import type { FormerFolder } from '../../store/memory/scope'

export type PreviewOfferParameters = {
  folders: readonly string[]
  /** In USDC, for one question; "0.01" by default. */
  price?: string | undefined
  /** Each name under which the folder was sold or shared before. Its commits and facts from then are sold with it. */
  movedFrom?: readonly string[] | undefined
}

export type OfferPreview = Exposure &
  Pick<Offer, 'folders' | 'branch' | 'formerly'> & { repo: string; price: string }

/** Returns what selling these folders would expose, and what it would not and why. It starts nothing. */
export async function previewOffer(
  context: Context,
  parameters: PreviewOfferParameters,
): Promise<OfferPreview> {
  requireOwner(context, 'sell')
  const price = formatPrice(parsePrice(parameters.price ?? DEFAULT_PRICE))
  const checkout = await checkoutToRead(context)
  const { repo, access } = checkout
  const branch = await defaultBranch(repo)
  const plans = await planShares(context, checkout, { folders: parameters.folders, branch }, undefined)
  const folders = plans.map(({ grant }) => grant.folder)
  const formerly: FormerFolder[] = []
  for (const typed of parameters.movedFrom ?? []) {
    requireOneDestination(folders)
    const from = pathOf(context, repo, typed)
    formerly.push(await formerFolder(checkout, from, listWatched(access, from, branch)))
  }
  const { hidden, ...exposed } = await exposureOf(context, checkout, grantsOf({ folders, branch, formerly }))
  // A share's reasons name flags that would widen it. An offer has no such flags.
  const reasons = hidden
    .filter(({ kind }) => kind !== 'session')
    .map((each) => ({ ...each, reason: each.reason.replace(/ \(see --\w+\)$/, '') }))
  const turns = hidden.reduce((sum, { kind, count }) => sum + (kind === 'session' ? count : 0), 0)
  if (turns > 0) reasons.push({ kind: 'session', count: turns, reason: 'never sold' })
  return {
    repo: repo.name,
    folders,
    branch,
    ...(formerly.length > 0 && { formerly }),
    price,
    ...exposed,
    hidden: reasons,
  }
}
