import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { readPastMemory } from '../../eval/tasks/past-memory'
import type { TaskSettings } from '../../eval/tasks/plan'
import { planTasks } from '../../eval/tasks/plan'
import { isoTime } from '../../text/time'

export type TaskPreview = {
  name: string
  commit: string
  setup?: string | undefined
  check: string
  allow: string[]
  /** When its memory ends, and what that has besides commits and files. */
  asOf: string
  facts: number
  turns: number
}

export type TasksPreview = {
  agent: string
  program: string
  model?: string | undefined
  tasks: TaskPreview[]
  /** How many times the agent would be started in all. */
  agentRuns: number
  timeout: string
  /** What a run is stopped at, if this agent's client can count its cost. */
  dollarsEach?: number | undefined
  ignoredFields: string[]
}

/** Returns what `evalTasks` would run and could spend. It runs nothing. */
export async function previewTasks(context: Context, settings: TaskSettings): Promise<TasksPreview> {
  requireOwner(context, 'measure the memory')
  const { repo, agent, worker, model, runs, timeout, dollars, ignoredFields, ...plan } = await planTasks(
    context,
    settings,
  )
  const tasks: TaskPreview[] = []
  for (const { name, sha, setup, check, allow, asOf } of plan.tasks) {
    const { facts, personalFacts, turns } = await readPastMemory(context, repo, asOf)
    const memory = { asOf: isoTime(asOf), facts: facts.length + personalFacts.length, turns: turns.length }
    tasks.push({ name, commit: sha, setup, check, allow, ...memory })
  }
  return {
    agent: agent.name,
    program: agent.path,
    model,
    tasks,
    agentRuns: tasks.length * runs * 2,
    timeout,
    dollarsEach: worker.limitsCost ? dollars : undefined,
    ignoredFields,
  }
}
