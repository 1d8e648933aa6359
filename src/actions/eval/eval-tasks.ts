import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { KnosError, toKnosError } from '../../errors'
import type { TaskSettings } from '../../eval/tasks/plan'
import { planTasks } from '../../eval/tasks/plan'
import type { RunHooks, TaskRun } from '../../eval/tasks/run-tasks'
import { runTasks } from '../../eval/tasks/run-tasks'
import type { Comparison } from '../../eval/tasks/summary'
import { compare } from '../../eval/tasks/summary'
import { brief } from '../agents/brief'
import { point } from '../point'

export type EvalTasksParameters = TaskSettings & Partial<Pick<RunHooks, 'signal' | 'onStage' | 'onRun'>>

export type EvalTasksResult = Comparison & {
  agent: string
  tasks: (Comparison & { name: string })[]
  runs: TaskRun[]
  /** Why the other runs were not made. Those that were paid for are still reported. */
  unfinished?: { code: string; message: string; hint: string }
  ignoredFields: string[]
}

/** Has the person's agent do each task in a throwaway clone, without memory and with it. It spends their money. */
export async function evalTasks(context: Context, parameters: EvalTasksParameters): Promise<EvalTasksResult> {
  requireOwner(context, 'measure the memory')
  const { signal = new AbortController().signal, onStage = () => {}, onRun } = parameters
  const plan = await planTasks(context, parameters)
  const runs: TaskRun[] = []
  let unfinished: EvalTasksResult['unfinished']
  try {
    await runTasks(context, plan, {
      signal,
      onStage,
      onRun(run): void {
        runs.push(run)
        onRun?.(run)
      },
      async readAndBrief(there): Promise<string> {
        await point(there, { sessions: false })
        const { id, name } = plan.agent
        return (await brief({ ...there, caller: { kind: 'agent', agent: { id, name } } })).text
      },
    })
  } catch (thrown) {
    const error = signal.aborted
      ? new KnosError('stopped', 'The measurement was stopped.', {
          hint: 'Its clones are gone. Run it again to start over.',
        })
      : toKnosError(thrown)
    if (runs.length === 0) throw error
    unfinished = { code: error.code, message: error.message, hint: error.hint }
  }
  return {
    agent: plan.agent.name,
    ...compare(runs),
    tasks: plan.tasks.map(({ name }) => ({ name, ...compare(runs.filter(({ task }) => task === name)) })),
    runs,
    ...(unfinished && { unfinished }),
    ignoredFields: plan.ignoredFields,
  }
}
