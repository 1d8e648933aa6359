import { checkoutOf, requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { autoStatus, readAuto } from '../../distill/auto'
import { chooseAgent } from '../../distill/choose-agent'
import { queueForRun } from '../../distill/lock'
import { planRun } from '../../distill/plan'
import type { RunOutcome } from '../../distill/run'
import { runBatches } from '../../distill/run'

/** Makes the run that follows a session, if those are on, once any run under way has ended. Returns what it did. */
export async function distillUnattended(
  context: Context,
  signal?: AbortSignal,
): Promise<RunOutcome | undefined> {
  requireOwner(context, 'distill sessions')
  const checkout = checkoutOf(context)
  const release = await queueForRun(checkout)
  if (!release) return undefined
  try {
    const auto = readAuto(checkout.store)
    if (!auto || autoStatus(checkout.store) !== 'on') return undefined
    const { batches, hasWork } = await planRun(context, checkout, { since: auto.since, undone: false })
    if (!hasWork) return undefined
    return await runBatches(checkout, batches, {
      ...auto,
      agent: chooseAgent(context.machine, auto.agent, []),
      signal,
    })
  } finally {
    release()
  }
}
