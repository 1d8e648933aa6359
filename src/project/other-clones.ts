import type { Repo } from '../repo/find-repo'
import { cloneOf, storeOfClone } from '../store/memory/clone-store'
import { findClone, listClones } from './clones'
import type { Checkout } from './project'
import { locateClone } from './recognise'

/** Returns the project from one of its clones, by default the one at hand; undefined if that clone is gone. */
export function checkoutOfClone(checkout: Checkout, number: number | undefined): Checkout | undefined {
  const { machine, folder, access, store } = checkout
  if (number === undefined || number === cloneOf(store)) return checkout
  const location = findClone(access, number)
  const repo = location && locateClone(machine, folder, { ...location, number })
  return repo && { machine, folder, access, repo, store: storeOfClone(store, number) }
}

/** Returns each clone that uses this memory and is still there, by number. */
export function livingClones(checkout: Checkout): Map<number, Repo> {
  const numbers = new Set([
    cloneOf(checkout.store),
    ...listClones(checkout.access).map(({ number }) => number),
  ])
  return new Map(
    [...numbers].flatMap((number) => {
      const repo = checkoutOfClone(checkout, number)?.repo
      return repo ? [[number, repo]] : []
    }),
  )
}
