import { checkoutOf, requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { autoStatus } from '../../distill/auto'
import { sizeOf } from '../../distill/batches'
import { chooseAgent } from '../../distill/choose-agent'
import { planRun } from '../../distill/plan'
import type { TypedSettings } from '../../distill/settings'
import { readSettings } from '../../distill/settings'
import type { Run } from '../../store/memory/distill-runs'
import { latestRuns } from '../../store/memory/distill-runs'
import { isoTime } from '../../text/time'

export type DistillPreview = {
  agent: string
  /** What would be sent. `show` opens a session by its `firstTurn`. */
  sessions: { host: string; at: string; firstTurn: string; turns: number }[]
  calls: number
  characters: number
  /** How many turns would wait for another run. */
  left: number
  auto: 'on' | 'off' | 'paused'
  lastRun?: Omit<Run, 'id' | 'at'> & { at: string }
}

/** Returns what `distill` would send, and to whom. It calls no model. */
export async function previewDistill(
  context: Context,
  parameters: TypedSettings = {},
): Promise<DistillPreview> {
  requireOwner(context, 'distill sessions')
  const { since } = readSettings(parameters, context.machine.now())
  const checkout = checkoutOf(context)
  const { batches, left } = await planRun(context, checkout, { since, undone: true })
  const turns = batches.flat()
  const [lastRun] = latestRuns(checkout.store, 1).map(({ id: _, ...run }) => ({
    ...run,
    at: isoTime(run.at),
  }))
  return {
    agent: chooseAgent(context.machine, parameters.agent, turns).id,
    sessions: turns
      .filter(({ ref }, index) => ref !== turns[index - 1]?.ref)
      .map(({ id, ref, host, at }) => ({
        host: host ?? '',
        at: isoTime(at),
        firstTurn: id,
        turns: turns.filter((turn) => turn.ref === ref).length,
      })),
    calls: batches.length,
    characters: sizeOf(turns),
    left,
    auto: autoStatus(checkout.store),
    ...(lastRun && { lastRun }),
  }
}
