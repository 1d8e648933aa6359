import { basename } from 'node:path'
import { checkoutOf, requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import type { NetworkChoice, NetworkFlags } from '../../chain/network-choice'
import { KnosError } from '../../errors'
import { grantsOf, type Offer } from '../../market/offer'
import { announceOffer } from '../../market/on-sale'
import { parsePrice } from '../../market/price'
import { cloneTerms } from '../../project/clones'
import { adoptRepo } from '../../project/identity'
import { networkFor } from '../../sharing/kept-network'
import { startWatching } from '../../sharing/watch-folder'
import { type OfferPreview, type PreviewOfferParameters, previewOffer } from './preview-offer'

export type MakeOfferParameters = PreviewOfferParameters &
  NetworkFlags & {
    /** Shown what is about to be exposed, before anything is. */
    onPreview?: ((preview: OfferPreview) => void) | undefined
  }

export type MadeOffer = {
  offer: Offer
  preview: OfferPreview
  network: NetworkChoice
  /** The name of the repo's folder under `KNOS_HOME`, which no other repo has. */
  repo: string
  /** Shows the offer in `status` and `who`. Returns how to withdraw it. */
  announce(): () => void
}

/** Returns the offer that either marketplace sells, after showing the seller what it exposes. */
export async function makeOffer(context: Context, parameters: MakeOfferParameters): Promise<MadeOffer> {
  requireOwner(context, 'sell')
  const preview = await previewOffer(context, parameters)
  const { folders, branch, price, visible, formerly } = preview
  if (Object.values(visible).every((count) => count === 0))
    throw new KnosError('nothing_to_sell', `A buyer would see nothing in ${folders.join(', ')}.`, {
      hint: `Only what is committed on ${branch} and not private is sold. Add --dry-run to see why.`,
    })
  const checkout = checkoutOf(context)
  const network = networkFor(context.machine, checkout, parameters)
  parameters.onPreview?.(preview)
  context.onNotice(
    'Anyone who pays can ask. Enough questions can rebuild whole files, and no answer can be recalled.',
  )
  const since = Math.round(context.machine.now())
  const offer = {
    folders,
    branch,
    formerly,
    since,
    price: parsePrice(price),
    project: await adoptRepo(checkout),
    ...cloneTerms(checkout),
  }
  await startWatching(checkout, grantsOf(offer), since)
  return {
    offer,
    announce: () => announceOffer(checkoutOf(context), offer, network.name),
    preview,
    network,
    repo: basename(checkout.folder),
  }
}
