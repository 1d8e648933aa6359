import { mkdirSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import type { Context } from '../../access/context'
import { KnosError } from '../../errors'
import type { Client, Output } from '../../hosts/model/model'
import { SEALED_VARIABLE } from '../../hosts/model/model'
import type { Environment, Machine } from '../../machine'
import { pathFolders } from '../../programs'
import { printableLine } from '../../text/printable'
import { readDuration } from '../../text/time'
import { cloneAt } from '../clone'
import type { Scratch } from '../scratch'
import { withScratch } from '../scratch'
import type { Task, TaskPlan } from './plan'
import type { Launch } from './run-program'
import { runProgram } from './run-program'

/** A task's clone after its setup, for the length of one run. What runs past the time limit gives `late`. */
export type Workshop = {
  scratch: Scratch
  root: string
  runAgent<Result>(work: (client: Client) => Promise<Result>): Promise<Result | 'late'>
  runCheck(): Promise<Output | 'late'>
}

export type WorkshopOptions = { plan: TaskPlan; task: Task; branch: string; signal: AbortSignal }

/** These lead back to the person's own repo or memory. */
const WAYS_BACK = /^(OLDPWD|INIT_CWD|CLAUDE_PROJECT_DIR|KNOS_|GIT_(?!CONFIG|EXEC_PATH|AUTHOR|COMMITTER|SSH))/

/** Runs `work` in a new clone of a task's commit, which is removed afterwards. */
export function withWorkshop<Result>(
  context: Context,
  { plan, task, branch, signal }: WorkshopOptions,
  work: (workshop: Workshop) => Promise<Result>,
): Promise<Result> {
  return withScratch(context, async (scratch) => {
    const { machine } = context
    const { root } = await cloneAt(plan.repo, task.sha, scratch, branch)
    const env = { ...withoutKnos(machine, scratch), PWD: root }

    async function inTime<Timed>(run: (launch: Launch) => Promise<Timed>): Promise<Timed | 'late'> {
      const clock = new AbortController()
      const timer = setTimeout(() => clock.abort(), readDuration(plan.timeout))
      try {
        return await run({
          cwd: root,
          env,
          guard: scratch.guard,
          signal: AbortSignal.any([signal, clock.signal]),
        })
      } catch (error) {
        if (clock.signal.aborted && !signal.aborted) return 'late'
        throw error
      } finally {
        clearTimeout(timer)
      }
    }
    // Only the task's own commands are told where the repo is, so that a check can fetch tests that came later.
    const shell = (line: string): Promise<Output | 'late'> =>
      inTime((launch) =>
        runProgram(line, [], { ...launch, shell: true, env: { ...env, KNOS_EVAL_REPO: plan.repo.root } }),
      )

    const setup = task.setup === undefined ? undefined : await shell(task.setup)
    if (setup === 'late') throw badTask(task, `its setup had not ended after ${plan.timeout}.`, TOO_SLOW)
    if (setup && !setup.ok)
      throw badTask(
        task,
        `its setup failed${lastWords(setup) || '.'}`,
        'It runs in a new clone, with no ignored files.',
      )
    return work({
      scratch,
      root,
      runCheck: () => shell(task.check),
      runAgent: (act) =>
        inTime((launch) =>
          act({
            machine,
            folder: root,
            run: (args, { input, env: more } = {}) =>
              runProgram(plan.agent.path, args, { ...launch, input, env: { ...env, ...more } }),
          }),
        ),
    })
  })
}

/** Returns the person's environment, which has their login, but in which a `knos` in a shell finds no memory. */
function withoutKnos(machine: Machine, { folder }: Scratch): Environment {
  const programs = join(folder, 'bin')
  const standIn = join(programs, 'knos')
  mkdirSync(programs)
  writeFileSync(standIn, '#!/bin/sh\necho "knos: not available here" >&2\nexit 127\n', { mode: 0o755 })
  const kept = Object.entries(machine.env).filter(([name]) => !WAYS_BACK.test(name) && !/^path$/i.test(name))
  return {
    ...Object.fromEntries(kept),
    PATH: [programs, ...pathFolders(machine)].join(delimiter),
    // A file, so that a knos which is started by its full path can neither read a memory nor make one.
    KNOS_HOME: standIn,
    KNOS_KEYS: standIn,
    [SEALED_VARIABLE]: '1',
  }
}

export const TOO_SLOW = 'Mend the command if it hangs, or raise --timeout.'

export function badTask({ name }: Task, what: string, hint: string): KnosError {
  return new KnosError('bad_task', `In ${printableLine(name, 60)}, ${what}`, { hint })
}

/** Returns ": " and the end of what a command printed, or nothing if it was silent. */
export function lastWords({ stdout, stderr }: Output): string {
  const words = printableLine((stderr.trim() || stdout.trim()).slice(-300), 300)
  return words && `: ${words}`
}
