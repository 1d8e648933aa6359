import { KnosError } from '../errors'
import { grouped } from '../text/phrases'

/** Told before each question, commit or run. */
export type OnStep = (done: number, total: number) => void

/** Returns a count that the person gave, or the usual one. Throws unless it is from 1 to `most`. */
export function countOf(flag: string, given: number | undefined, usual: number, most: number): number {
  if (given === undefined) return usual
  if (Number.isInteger(given) && given >= 1 && given <= most) return given
  throw new KnosError('bad_option', `${flag} must be a whole number from 1 to ${grouped(most)}.`, {
    hint: `Leave it out to get ${usual}.`,
  })
}
