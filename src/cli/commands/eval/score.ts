import { evalCommits } from '../../../actions/eval/eval-commits'
import { evalQuestions } from '../../../actions/eval/eval-questions'
import { KnosError } from '../../../errors'
import type { OnStep } from '../../../eval/options'
import { LIMITS } from '../../../limits'
import { type Body, type Outcome, outcome } from '../../command'
import { readInput } from '../../read-input'
import { percent, renderQuestions, renderReplay } from '../../render/eval'

type Options = { top?: number; commits?: number; failUnder?: string }

export const body: Body<Options> = async ({ context, args: [file], options, terminal }) => {
  const { top, commits } = options
  const least = percentIn(options.failUnder)
  const judged = (result: Outcome, share: number): Outcome => {
    // Rounded as it is shown, so that the figure on the screen always passes.
    if (Number.parseFloat(percent(share)) >= least) return result
    const trouble = { message: `The score, ${percent(share)}, is under ${least}%.`, hint: 'See the misses.' }
    return { ...result, failed: true, trouble }
  }
  const stepping =
    (what: string): OnStep =>
    (done, total) =>
      terminal.step(`${what} ${done + 1} of ${total}`, what)

  if (file === undefined) {
    const scores = await evalCommits(context, { top, commits, onStep: stepping('Replaying commit') })
    return judged(outcome(scores, renderReplay), scores.recall.route)
  }
  if (commits !== undefined)
    throw new KnosError('usage', '--commits is for a replay, which takes no file.', {
      hint: 'Leave out one or the other.',
    })
  const content = await readInput(file, {
    cwd: context.cwd,
    maxBytes: LIMITS.importBytes,
    hint: 'Name a file of questions, or none to replay recent commits.',
  })
  const scores = await evalQuestions(context, { content, top, onStep: stepping('Asking question') })
  return judged(outcome(scores, renderQuestions), scores.alone.knos / scores.questions)
}

function percentIn(typed: string = '0'): number {
  const least = Number(/^(\d+(?:\.\d+)?)%?$/.exec(typed)?.[1])
  // 0.8 most likely means 80%, and as 0.8% it would pass anything.
  if (least <= 100 && (least === 0 || least >= 1)) return least
  throw new KnosError('bad_option', '--fail-under must be a percentage from 1 to 100.', {
    hint: 'Write it as --fail-under 80.',
  })
}
