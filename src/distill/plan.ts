import type { LocalContext } from '../access/admit'
import { agentScope } from '../access/scopes'
import type { Checkout } from '../project/project'
import { LOCAL_SOURCES } from '../sources/catch-up'
import { ensureJudged, readSources } from '../sources/refresh'
import { unsentTurns, waitingTurns } from '../store/memory/distill-runs'
import type { Passage } from '../store/memory/passage'
import { inBatches } from './batches'

/** Bounds what one command can cost. */
const MOST_CALLS = 20

export type Plan = {
  batches: Passage[][]
  /** How many turns did not fit in this run. */
  left: number
  /** False if there is nothing to send, and no earlier answer to apply. */
  hasWork: boolean
}

/** Catches up, and returns what a run would send. With `undone`, that includes the turns of runs that were taken back. */
export async function planRun(
  context: LocalContext,
  checkout: Checkout,
  which: { since: number; undone: boolean },
): Promise<Plan> {
  await ensureJudged(context, checkout)
  await readSources(context, checkout, LOCAL_SOURCES)
  const scope = agentScope(checkout)
  const all = inBatches(unsentTurns(scope, which))
  return {
    batches: all.slice(0, MOST_CALLS),
    left: all.slice(MOST_CALLS).flat().length,
    hasWork: all.length > 0 || waitingTurns(scope).length > 0,
  }
}
