import { quotePosix } from '../hosts/launch/quote'
import { projectIdOf } from '../project/identity'
import { checkoutOfClone } from '../project/other-clones'
import type { Checkout } from '../project/project'
import { isPaused, listShares, type Share, type ShareState } from '../store/access/shares'
import type { Departure, Watched } from '../store/access/watches'
import { cloneOf } from '../store/memory/clone-store'
import { HOUR, isoDay } from '../text/time'
import { departureOf } from './watch-folder'

/** Returns why a share is not served although it may be live on the chain, and what to do; undefined if it is. */
export type Suspension = (share: Share) => string | undefined

/** A share's state, as people are shown it. */
export type ShownState = ShareState | 'suspended'

export function shownState(share: Share, suspension: Suspension | undefined): ShownState {
  return share.state === 'active' && suspension?.(share) ? 'suspended' : share.state
}

export function watchOf({ folder, branch, sharedAt }: Share): Watched {
  return { folder, branch, since: sharedAt }
}

/** Returns whether a share's expiry was counted from a time that has not come yet. */
export function isMistimed({ sharedAt, endsAt }: Share, now: number): boolean {
  return endsAt !== null && sharedAt > now + HOUR
}

const CLONE_GONE =
  'It is suspended: the clone that it was made in is gone. Unshare it, or share it again to serve this one.'

const PAUSED = 'It came from a backup, and is not served until you run `knos restore --shares`.'

/** Returns the test for shares that no longer mean what they did when they were made. */
export async function suspensionIn(checkout: Checkout): Promise<Suspension> {
  const byClone = new Map<number, Suspension>()
  for (const { clone = 0 } of listShares(checkout.access)) {
    const home = byClone.has(clone) ? undefined : checkoutOfClone(checkout, clone)
    if (home) byClone.set(clone, await suspensionInClone(home))
  }
  const here = cloneOf(checkout.store)
  if (!byClone.has(here)) byClone.set(here, await suspensionInClone(checkout))
  return (share) => (isPaused(share) ? PAUSED : (byClone.get(share.clone ?? 0) ?? (() => CLONE_GONE))(share))
}

async function suspensionInClone(checkout: Checkout): Promise<Suspension> {
  const { machine, repo } = checkout
  const project = await projectIdOf(checkout)
  const departures = await departuresIn(checkout, project)
  return (share) => {
    if (share.project !== project)
      return `It is suspended: a different history is now at ${repo.root}. Unshare it, or share it again to serve this one, along with the facts kept here.`
    if (isMistimed(share, machine.now()))
      return `It is suspended: it was made when the clock said ${isoDay(share.sharedAt)}, so its expiry is wrong. Share it again with --for.`
    const departure = departures.get(keyOf(share))
    return departure && explainDeparture(share, departure)
  }
}

/** Returns "lib was moved to core on main", or that it is gone. */
export function describeDeparture({ folder, to }: Departure, branch: string): string {
  return to ? `${folder} was moved to ${to} on ${branch}` : `${folder} was deleted or broken up on ${branch}`
}

function explainDeparture({ folder, branch, reader, readerName }: Share, departure: Departure): string {
  const to = departure.to ? quotePosix(departure.to) : '<folder>'
  const command = `knos share ${to} --with ${quotePosix(readerName ?? reader)} --moved-from ${quotePosix(folder)}`
  return `It is suspended: ${describeDeparture(departure, branch)}. To move the share with its commits and facts, run \`${command}\`. Or unshare it.`
}

const keyOf = (share: Share): string => JSON.stringify(watchOf(share))

/** The list is read again after each look, so a share that is made meanwhile is looked at too. */
async function departuresIn(
  checkout: Checkout,
  project: string | undefined,
): Promise<Map<string, Departure | undefined>> {
  const departures = new Map<string, Departure | undefined>()
  for (;;) {
    const next = listShares(checkout.access).find(
      (share) =>
        (share.state === 'active' || share.state === 'pending') &&
        share.project === project &&
        share.clone === cloneOf(checkout.store) &&
        !departures.has(keyOf(share)),
    )
    if (!next) return departures
    departures.set(keyOf(next), await departureOf(checkout, watchOf(next)))
  }
}
