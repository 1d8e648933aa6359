import { evalTasks } from '../../../actions/eval/eval-tasks'
import { previewTasks } from '../../../actions/eval/preview-tasks'
import { KnosError } from '../../../errors'
import type { TaskSettings } from '../../../eval/tasks/plan'
import { LIMITS } from '../../../limits'
import { type Body, outcome } from '../../command'
import { readInput } from '../../read-input'
import { describeRun, renderTasks, renderTasksPreview } from '../../render/eval-tasks'
import { untilStopped } from '../../until-stopped'

type Options = Omit<TaskSettings, 'content'> & {
  yes?: boolean
  top?: number
  commits?: number
  failUnder?: string
}

export const body: Body<Options> = async ({ context, args: [file], options, terminal }) => {
  if ((options.top ?? options.commits ?? options.failUnder) !== undefined)
    throw new KnosError('usage', '--top, --commits and --fail-under are not for tasks.', {
      hint: 'Leave them out. With --json, a script can judge the result.',
    })
  const hint = 'Name a file with one task a line.'
  const content = await readInput(file, { cwd: context.cwd, maxBytes: LIMITS.importBytes, hint })
  if (!options.yes) return outcome(await previewTasks(context, { ...options, content }), renderTasksPreview)

  // The agent is in a process group of its own, so Ctrl-C does not reach it.
  const stopped = new AbortController()
  untilStopped().then(() => stopped.abort())
  const result = await evalTasks(context, {
    ...options,
    content,
    signal: stopped.signal,
    onStage: (stage) => terminal.step(stage),
    onRun: (run) => terminal.notice(describeRun(run)),
  })
  const { unfinished } = result
  return {
    ...outcome(result, renderTasks, unfinished !== undefined),
    ...(unfinished && { trouble: unfinished }),
  }
}
