import { checkoutOf, requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { chooseAgent } from '../../distill/choose-agent'
import { lockRuns } from '../../distill/lock'
import { planRun } from '../../distill/plan'
import type { RunOptions, RunOutcome } from '../../distill/run'
import { runBatches } from '../../distill/run'
import type { TypedSettings } from '../../distill/settings'
import { readSettings } from '../../distill/settings'
import { NOTHING_SPENT } from '../../distill/spent'

export type DistillParameters = TypedSettings & {
  /** Ends the call under way, and the run with it. */
  signal?: AbortSignal | undefined
  onCall?: RunOptions['onCall']
}

export type DistillResult = RunOutcome & {
  agent: string
  /** How many turns were sent, and how many wait for another run. */
  turns: number
  left: number
}

/** Turns the sessions that no model has read yet into facts, with the person's own agent. */
export async function distill(context: Context, parameters: DistillParameters = {}): Promise<DistillResult> {
  requireOwner(context, 'distill sessions')
  const { signal, onCall } = parameters
  const { since, ...settings } = readSettings(parameters, context.machine.now())
  const checkout = checkoutOf(context)
  const release = lockRuns(checkout)
  try {
    const { batches, left, hasWork } = await planRun(context, checkout, { since, undone: true })
    const turns = batches.flat()
    const agent = chooseAgent(context.machine, parameters.agent, turns)
    const outcome = hasWork
      ? await runBatches(checkout, batches, { ...settings, agent, signal, onCall })
      : { facts: [], known: 0, suggestions: 0, rejected: [], spent: NOTHING_SPENT }
    return { agent: agent.id, turns: turns.length, left, ...outcome }
  } finally {
    release()
  }
}
