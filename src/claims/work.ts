import { isWithin } from '../repo/paths'
import type { Claim } from '../store/memory/claims'
import { MINUTE } from '../text/time'
import { termsOf, workOf } from './terms'

/** How long a claim lasts after its holder's last activity on it. */
export const CLAIM_LIFE = 30 * MINUTE

/** Returns whether a text has every word of the claim's topic. */
export function isAbout(claim: Pick<Claim, 'work'>, text: string): boolean {
  const terms = termsOf(text)
  return claim.work.every((term) => terms.has(term))
}

/** Returns whether a claim is for just this work. One that an earlier release stored has coarser terms than its topic. */
export function isFor(claim: Pick<Claim, 'work' | 'topic'>, work: readonly string[]): boolean {
  return [claim.work, workOf(claim.topic)].some((terms) => terms.join() === work.join())
}

/** Returns whether a path is one that the claim holds, or is under one. Case is ignored, as some disks do. */
export function holdsPath(claim: Pick<Claim, 'paths'>, path: string): boolean {
  return claim.paths.some((held) => isWithin(path.toLowerCase(), held.toLowerCase()))
}

/** Returns whether either set of paths has one inside the other's. */
export function overlaps(claim: Pick<Claim, 'paths'>, paths: string[]): boolean {
  return (
    paths.some((path) => holdsPath(claim, path)) || claim.paths.some((path) => holdsPath({ paths }, path))
  )
}
