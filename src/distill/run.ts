import { agentScope } from '../access/scopes'
import { KnosError, toKnosError } from '../errors'
import type { Usage } from '../hosts/model/model'
import type { Checkout } from '../project/project'
import { addRun, markSent, type Spent, updateRun } from '../store/memory/distill-runs'
import type { Passage } from '../store/memory/passage'
import { passageById } from '../store/memory/read-passages'
import { type Applied, applyFindings } from './apply-findings'
import { askBatch, type CallOptions } from './ask-batch'
import { checkAnswer, type Rejection } from './check-answer'
import { nearbyFacts } from './nearby-facts'
import { addUsage, describeSpent, NOTHING_SPENT } from './spent'

export type RunOptions = CallOptions & { onCall?: ((done: number, total: number) => void) | undefined }

export type RunOutcome = Applied & { rejected: Rejection[]; spent: Spent }

/**
 * Sends each batch, and applies what they all found, or throws and applies nothing. Each answer is stored as
 * it comes, so that after a failure or a kill the next run need not pay for it again. Hold the lock.
 */
export async function runBatches(
  checkout: Checkout,
  batches: readonly (readonly Passage[])[],
  options: RunOptions,
): Promise<RunOutcome> {
  const { store, machine } = checkout
  const rejected: Rejection[] = []
  let spent = NOTHING_SPENT
  const run = addRun(store, { at: machine.now(), agent: options.agent.id, spent })
  const spend = (more: Usage & { calls?: number }): void => {
    spent = addUsage(spent, more)
    updateRun(store, run, { spent })
  }

  try {
    for (const [done, planned] of batches.entries()) {
      // The person may have made something private while an earlier call was under way.
      const scope = agentScope(checkout)
      const turns = planned.filter(({ id }) => passageById(scope, id))
      if (turns.length === 0) continue
      const batch = { turns, facts: nearbyFacts(scope, turns) }
      options.onCall?.(done, batches.length)
      spend({ ...NOTHING_SPENT, calls: 1 })
      const checked = checkAnswer(batch, await askBatch(machine, batch, options, spend))
      rejected.push(...checked.rejected)
      store.write(() => {
        for (const turn of turns) {
          const found = checked.found.filter((each) => each.turn === turn)
          markSent(
            store,
            run,
            turn.seq,
            found.map(({ finding }) => finding),
          )
        }
      })
    }
    return { ...(await applyFindings(checkout, run, `${options.agent.id} (distilled)`)), rejected, spent }
  } catch (cause) {
    const { code, message, hint } = toKnosError(cause)
    updateRun(store, run, { error: code })
    throw new KnosError(code, `${message} No fact was written. It spent ${describeSpent(spent)}.`, {
      hint,
      cause,
    })
  }
}
