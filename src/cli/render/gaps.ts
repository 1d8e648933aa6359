import type { Gaps } from '../../store/memory/gaps'
import { counted } from '../../text/phrases'
import { lines } from './layout'

const MOST_NAMED = 5

/** Returns what a sparse checkout or a partial clone kept knos from reading. */
export function renderGaps({ outsideCheckout, commitsWithoutPaths }: Gaps): string {
  const more = outsideCheckout.length - MOST_NAMED
  return lines(
    outsideCheckout.length > 0 &&
      `Left out, as outside the sparse checkout: ${outsideCheckout.slice(0, MOST_NAMED).join(', ')}${more > 0 ? ` and ${more} more` : ''}.`,
    commitsWithoutPaths > 0 &&
      `Left out: the paths of ${counted(commitsWithoutPaths, 'commit')}, whose trees this partial clone lacks. knos fetches nothing.`,
  )
}
