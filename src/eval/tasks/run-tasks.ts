import type { LocalContext } from '../../access/admit'
import type { Context } from '../../access/context'
import { KnosError } from '../../errors'
import { launcherOn } from '../../hosts/launch/launcher'
import type { Assignment, Usage } from '../../hosts/model/model'
import { printableLine } from '../../text/printable'
import { withScratchMemory } from '../scratch'
import type { Past } from './past-memory'
import { readPastMemory, writePastMemory } from './past-memory'
import type { Task, TaskPlan } from './plan'
import type { Workshop, WorkshopOptions } from './workshop'
import { badTask, lastWords, TOO_SLOW, withWorkshop } from './workshop'

/** One run of the agent. It has no `turns` or `usage` if it had to be ended. */
export type TaskRun = {
  task: string
  withMemory: boolean
  passed: boolean
  turns?: number
  usage?: Usage
  /** Why it did not pass, or which limit it met. */
  note?: string
}

export type RunHooks = {
  signal: AbortSignal
  /** Reads the repo that the context stands in, and returns an agent's brief. */
  readAndBrief: (context: Context) => Promise<string>
  /** Told what is about to be done. */
  onStage: (stage: string) => void
  onRun: (run: TaskRun) => void
}

/** Runs each task without memory and with it, and tells `onRun` of each run. Throws if it cannot go on. */
export async function runTasks(context: LocalContext, plan: TaskPlan, hooks: RunHooks): Promise<void> {
  const { signal, onStage, onRun } = hooks
  for (const task of plan.tasks) {
    onStage(`Trying the check of ${task.name}`)
    await requireUndone(context, { plan, task, branch: 'main', signal })
  }
  const total = plan.tasks.length * plan.runs * 2
  let done = 0
  for (const task of plan.tasks) {
    const past = await readPastMemory(context, plan.repo, task.asOf)
    for (let round = 0; round < plan.runs; round++)
      // Each goes first in turn, since the second finds the model's cache warm.
      for (const withMemory of round % 2 === 0 ? [false, true] : [true, false]) {
        signal.throwIfAborted()
        onStage(`Run ${++done} of ${total}: ${task.name}, ${withMemory ? 'with' : 'without'} memory`)
        const outcome = await withWorkshop(
          context,
          { plan, task, branch: past.branch, signal },
          async (workshop) =>
            attempt(
              workshop,
              plan,
              task,
              withMemory ? await memoryIn(workshop, past, task, hooks) : undefined,
            ),
        )
        onRun({ task: task.name, withMemory, ...outcome })
      }
  }
}

/** A check that hangs, or passes with no work done, would make every paid run worthless. */
async function requireUndone(context: Context, options: WorkshopOptions): Promise<void> {
  const { plan, task } = options
  const check = await withWorkshop(context, options, ({ runCheck }) => runCheck())
  if (check === 'late') throw badTask(task, `the check had not ended after ${plan.timeout}.`, TOO_SLOW)
  if (check.ok)
    throw badTask(
      task,
      'the check passes before the agent has done anything.',
      'Start from the commit before the work, or give a check that fails there.',
    )
  // Only the person can tell a check that fails for want of the work from one that is broken.
  context.onNotice(`${task.name}, before any work: the check fails${lastWords(check)}`)
}

function memoryIn(
  { scratch, root }: Workshop,
  past: Past,
  { asOf }: Task,
  hooks: RunHooks,
): Promise<Assignment['memory']> {
  return withScratchMemory(scratch, { cwd: root, now: () => asOf }, async (there) => {
    await writePastMemory(there, past)
    const { node, script } = launcherOn(there.machine)
    const server = { command: node, args: [script, '-C', root, 'mcp'], env: scratch.env }
    return { server, brief: await hooks.readAndBrief(there) }
  })
}

async function attempt(
  { runAgent, runCheck }: Workshop,
  { agent, worker, model, dollars, timeout }: TaskPlan,
  { prompt, allow }: Task,
  memory: Assignment['memory'],
): Promise<Omit<TaskRun, 'task' | 'withMemory'>> {
  const work = await runAgent((client) => worker.doTask(client, { prompt, allow, model, dollars, memory }))
  if (work === 'late') return { passed: false, note: `the agent was ended after ${timeout}` }
  if ('failure' in work)
    throw new KnosError(
      'agent_failed',
      `${agent.name} failed: ${printableLine(work.failure, 300) || 'it gave no reason.'}`,
      {
        hint: `Check that \`${agent.access.program}\` works by itself, is up to date and is logged in.`,
      },
    )
  const { turns, usage, cutShort } = work
  const check = await runCheck()
  const note = [
    cutShort && `the agent stopped when ${cutShort}`,
    check === 'late'
      ? `the check was ended after ${timeout}`
      : !check.ok && `the check failed${lastWords(check)}`,
  ]
    .filter(Boolean)
    .join('; ')
  return { passed: check !== 'late' && check.ok, turns, usage, ...(note && { note }) }
}
