import { isWithin } from '../repo/paths'
import type { Claim } from '../store/memory/claims'
import { MINUTE } from '../text/time'
import { stemsOf } from '../text/words'

/** How long a claim lasts after its holder's last activity on it. */
export const CLAIM_LIFE = 30 * MINUTE

/** Returns the stems that identify a piece of work, whatever their order. */
export function workOf(topic: string): string[] {
  return [...new Set(stemsOf(topic))].sort()
}

/** Returns whether a text has every word of the claim's topic. */
export function isAbout(claim: Pick<Claim, 'work'>, text: string): boolean {
  const stems = new Set(stemsOf(text))
  return claim.work.every((stem) => stems.has(stem))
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
