import { setImmediate } from 'node:timers/promises'

let last: Promise<void> = Promise.resolve()

/**
 * Resolves for one caller in each round of the event loop. A search holds the thread, and a run of them
 * would outlast the timeouts of calls to the chain whose answers had already come.
 */
export function takeTurn(): Promise<void> {
  last = last.then(() => setImmediate())
  return last
}
