import type { ReplyOf, RequestOf } from '../remote/hub/routes'
import { itemsAfter } from '../store/memory/slice-store'
import { check } from './check'
import type { Hub } from './hub'
import { ownSlices } from './readable'
import { sliceName } from './slices'

type Hex = `0x${string}`

const ITEMS_PER_PAGE = 50_000

/** Returns what the hub has of one of the sender's slices, for a sender who is not sure. */
export async function listItems(
  hub: Hub,
  sender: Hex,
  { place, after }: RequestOf<'items'>,
): Promise<ReplyOf<'items'>> {
  const name = sliceName(sender, place)
  await check(hub, sender, { slices: ownSlices(hub, sender) })
  const slice = hub.slices.get(name)
  return {
    number: slice?.record.isAsSent ? slice.record.manifest.number : null,
    last: lastNumber(hub, name),
    items: slice ? itemsAfter(slice.store, after, ITEMS_PER_PAGE) : [],
  }
}

/** Returns the number of the last batch that a slice took, even if it has been erased since. */
export function lastNumber(hub: Hub, name: string): number {
  return (
    hub.slices.get(name)?.record.manifest.number ??
    hub.database.value<number>('SELECT number FROM erased WHERE slice = ?', name) ??
    0
  )
}
