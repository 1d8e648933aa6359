import { projectIdOf } from '../project/identity'
import type { Checkout } from '../project/project'
import type { Share, ShareState } from '../store/access/shares'

/** Returns why a share is not served although it may be live on the chain, and what to do; undefined if it is. */
export type Suspension = (share: Share) => string | undefined

/** A share's state, as people are shown it. */
export type ShownState = ShareState | 'suspended'

export function shownState(share: Share, suspension: Suspension | undefined): ShownState {
  return share.state === 'active' && suspension?.(share) ? 'suspended' : share.state
}

/** Returns the test for shares that no longer mean what they did when they were made. */
export async function suspensionIn(checkout: Checkout): Promise<Suspension> {
  const project = await projectIdOf(checkout)
  return (share) =>
    share.project === project
      ? undefined
      : `It is suspended: a different repo, or a different history, is now at ${checkout.repo.root}. Unshare it, or share it again to serve this one, along with the facts kept here.`
}
