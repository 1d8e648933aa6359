import { stemsOf } from '../../text/words'

/** Words that say how lasting an order is, and not what it is about. */
const MANNER = new Set(
  stemsOf(
    'never always dont use using stop avoid now going forward future rule remember time every anymore longer need fine ok okay feel free may forget said actually make sure repo project',
  ),
)

/** Returns the stems that say what an order is about. */
export function subjectOf(order: string): string[] {
  return [...new Set(stemsOf(order))].filter((stem) => !MANNER.has(stem))
}
