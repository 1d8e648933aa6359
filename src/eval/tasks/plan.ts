import * as z from 'zod/mini'
import type { Context } from '../../access/context'
import type { Agent } from '../../distill/choose-agent'
import { chooseAgent } from '../../distill/choose-agent'
import { readSettings } from '../../distill/settings'
import { KnosError } from '../../errors'
import type { Worker } from '../../hosts/model/model'
import { LIMITS } from '../../limits'
import type { Repo } from '../../repo/find-repo'
import { findRepo } from '../../repo/find-repo'
import { git } from '../../repo/git'
import { printableLine } from '../../text/printable'
import { SECOND } from '../../text/time'
import { countOf } from '../options'
import { listOf, readRecords, textUpTo } from '../read-records'

export type TaskSettings = {
  /** The tasks, in JSON Lines or a JSON array. */
  content: string
  /** `claude-code` or `codex`; by default the first that is installed. */
  agent?: string | undefined
  model?: string | undefined
  /** How often each task is run each way; 3 by default. */
  runs?: number | undefined
  /** For one run of the agent, and for each command; `10m` by default. */
  timeout?: string | undefined
  /** What one run may cost, where the client can count that; 2 by default. */
  maxDollars?: number | undefined
}

export type Task = {
  name: string
  prompt: string
  sha: string
  setup: string | undefined
  check: string
  allow: string[]
  /** Memory ends here. */
  asOf: number
}

export type TaskPlan = {
  repo: Repo
  tasks: Task[]
  agent: Agent
  worker: Worker
  model: string | undefined
  runs: number
  timeout: string
  dollars: number
  ignoredFields: string[]
}

const MOST_RUNS = 100
const MOST_ALLOWED = 50
const USUAL_DOLLARS = 2
const PROMPT_CHARACTERS = 100_000

const command = textUpTo(LIMITS.factCharacters)
const name = textUpTo(LIMITS.nameCharacters)
const FORMAT = {
  noun: 'task',
  fields: {
    name: z.optional(name),
    prompt: textUpTo(PROMPT_CHARACTERS),
    commit: name,
    setup: z.optional(command),
    check: command,
    allow: z.optional(listOf(name, MOST_ALLOWED)),
  },
  wants: {
    name: 'some text',
    prompt: 'what the agent is asked to do',
    commit: 'the sha, branch or tag to start from, in quotes',
    setup: 'a shell command',
    check: 'a shell command that succeeds once the task is done',
    allow: 'a list of the commands that the agent may run',
  },
  example: '{"prompt": "Retry failed webhooks", "commit": "3f2a9c1", "check": "npm test"}',
}

/** Returns all that a measurement would do. Throws if any of it is wrong, so that nothing is spent first. */
export async function planTasks({ machine, cwd }: Context, settings: TaskSettings): Promise<TaskPlan> {
  const { timeout = '10m', maxDollars: dollars = USUAL_DOLLARS } = settings
  const { model } = readSettings({ model: settings.model, timeout }, machine.now())
  const runs = countOf('--runs', settings.runs, 3, MOST_RUNS)
  if (!(Number.isFinite(dollars) && dollars > 0))
    throw new KnosError('bad_option', '--max-dollars must be a number above 0.', {
      hint: `Leave it out to get ${USUAL_DOLLARS}.`,
    })
  const { records, ignoredFields } = readRecords(settings.content, FORMAT)
  const repo = findRepo(machine, cwd)
  const tasks: Task[] = []
  for (const [
    at,
    { name = `task ${at + 1}`, commit, prompt, setup, check, allow = [] },
  ] of records.entries()) {
    if (tasks.some((task) => task.name === name))
      throw new KnosError('bad_file', `Two tasks are named "${printableLine(name, 60)}".`, {
        hint: 'Rename one.',
      })
    tasks.push({ name, prompt, setup, check, allow, ...(await startOf(repo, commit, name)) })
  }
  const agent = chooseAgent(machine, settings.agent, [])
  return {
    repo,
    tasks,
    agent,
    worker: await agent.access.loadWorker(),
    model,
    runs,
    timeout,
    dollars,
    ignoredFields,
  }
}

async function startOf(repo: Repo, commit: string, task: string): Promise<Pick<Task, 'sha' | 'asOf'>> {
  const sha = await git(repo, ['rev-parse', '--verify', '--end-of-options', `${commit}^{commit}`]).catch(
    () => '',
  )
  if (!/^[\da-f]+\s*$/.test(sha))
    throw new KnosError(
      'unknown_commit',
      `${repo.name} has no commit "${printableLine(commit, 80)}", which ${printableLine(task, 60)} starts from.`,
      { hint: 'Name one that `git log` shows there. A shallow clone may need `git fetch --unshallow`.' },
    )
  const dates = await git(repo, ['log', '-1', '--no-show-signature', '--format=%at %ct', sha.trim(), '--'])
  // The earlier one: a rebase can date a commit after the work that followed it.
  return { sha: sha.trim(), asOf: Math.min(...dates.trim().split(' ').map(Number)) * SECOND }
}
