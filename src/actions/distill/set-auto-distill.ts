import { checkoutOf, requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { writeAuto } from '../../distill/auto'
import { chooseAgent } from '../../distill/choose-agent'
import { planRun } from '../../distill/plan'
import type { TypedSettings } from '../../distill/settings'
import { readSettings } from '../../distill/settings'
import { isConnected } from '../../hosts/config/connected'
import { latestRuns } from '../../store/memory/distill-runs'
import { isoTime } from '../../text/time'

export type SetAutoDistillParameters = TypedSettings & { on: boolean }

export type SetAutoDistillResult = { auto: 'off' } | { auto: 'on'; agent: string; since: string }

/** Has a run follow every session in this repo, or no longer. By default it leaves older sessions alone. */
export async function setAutoDistill(
  context: Context,
  parameters: SetAutoDistillParameters,
): Promise<SetAutoDistillResult> {
  requireOwner(context, 'have sessions distilled')
  const { machine } = context
  const checkout = checkoutOf(context)
  const { store } = checkout
  if (!parameters.on) {
    writeAuto(store, undefined)
    return { auto: 'off' }
  }
  const settings = readSettings({ ...parameters, since: parameters.since ?? '0s' }, machine.now())
  // Settled now, so that turns never go to an agent that the person was not told of.
  const { batches } = await planRun(context, checkout, {
    since: readSettings({}, machine.now()).since,
    undone: true,
  })
  const agent = chooseAgent(machine, parameters.agent, batches.flat()).id
  writeAuto(store, { ...settings, agent, afterRun: latestRuns(store, 1)[0]?.id ?? 0 })
  if (!isConnected(machine)) context.onNotice('No hook will start it until you run `knos connect --write`.')
  return { auto: 'on', agent, since: isoTime(settings.since) }
}
