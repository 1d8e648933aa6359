import { KnosError } from '../errors'
import type { ModelReply, Usage } from '../hosts/model/model'
import { withClient } from '../hosts/model/with-client'
import { complaintIn } from '../hosts/probe/complaint'
import type { Machine } from '../machine'
import { counted } from '../text/phrases'
import { SECOND } from '../text/time'
import type { Agent } from './choose-agent'
import { ANSWER, type Answer, type Batch, questionFor } from './prompt'

export type CallOptions = {
  agent: Agent
  model?: string | undefined
  /** For one call, in milliseconds. */
  timeout: number
  signal?: AbortSignal | undefined
}

/** Returns a model's answer on one batch, in the right shape but not yet checked. `onUsage` is told even of a failure. */
export async function askBatch(
  machine: Machine,
  batch: Batch,
  options: CallOptions,
  onUsage: (usage: Usage) => void,
): Promise<Answer> {
  const { name, access } = options.agent
  const reply = await call(machine, batch, options)
  if (reply.usage) onUsage(reply.usage)
  if ('failure' in reply)
    throw new KnosError(
      'agent_failed',
      `${name} failed: ${complaintIn(reply.failure).replace(/\.$/, '') || 'it gave no reason'}.`,
      {
        hint: `Check that \`${access.program}\` is logged in and up to date, then run it again.`,
      },
    )
  const { data } = ANSWER.safeParse(reply.answer)
  if (data) return data
  throw new KnosError('bad_answer', `${name} did not answer in the JSON that was asked for.`, {
    hint: 'Run it again, or try another --model or --agent.',
  })
}

async function call(
  machine: Machine,
  batch: Batch,
  { agent, model, timeout, signal }: CallOptions,
): Promise<ModelReply> {
  const { askSealed } = await agent.access.load()
  const limit = new AbortController()
  const late = new KnosError(
    'agent_timeout',
    `${agent.name} did not answer in ${counted(timeout / SECOND, 'second')}.`,
    {
      hint: 'Run it again, with a longer --timeout or a quicker --model.',
    },
  )
  const timer = setTimeout(() => limit.abort(late), timeout)
  const stop = (): void =>
    limit.abort(new KnosError('stopped', 'The run was stopped.', { hint: 'Run it again to go on.' }))
  if (signal?.aborted) stop()
  signal?.addEventListener('abort', stop)
  try {
    return await withClient(machine, agent.path, limit.signal, (client) =>
      askSealed(client, { ...questionFor(batch), model }),
    )
  } finally {
    clearTimeout(timer)
    signal?.removeEventListener('abort', stop)
  }
}
