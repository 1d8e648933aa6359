import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import type { OnStep } from '../../eval/options'
import { countOf } from '../../eval/options'
import type { Ranked, ReplayScores } from '../../eval/replay'
import { replay } from '../../eval/replay'
import { LIMITS } from '../../limits'
import { ask } from '../ask'
import { point } from '../point'
import { route } from '../route'

export type EvalCommitsParameters = {
  /** How many of the latest commits; 30 by default. */
  commits?: number | undefined
  /** How many files count; 5 by default. */
  top?: number | undefined
  onStep?: OnStep | undefined
}

const MOST_COMMITS = 1000
/** A file can give many answers, so it takes far more answers than the files that count. */
const ANSWERS = 60

/** Returns how well `route` would have named the files of the repo's latest commits. The memory is not touched. */
export async function evalCommits(
  context: Context,
  parameters: EvalCommitsParameters = {},
): Promise<ReplayScores> {
  requireOwner(context, 'measure the memory')
  const top = countOf('--top', parameters.top, 5, LIMITS.results)
  return replay(context, {
    count: countOf('--commits', parameters.commits, 30, MOST_COMMITS),
    top,
    onStep: parameters.onStep,
    async rank(there, goal): Promise<Ranked> {
      await point(there, { sessions: false })
      const { files = [] } = await route(there, { goal, limit: top })
      const { answers } = await ask(there, { question: goal, sources: ['file', 'symbol'], limit: ANSWERS })
      return { route: files.map(({ path }) => path), search: answers.flatMap(({ paths }) => paths) }
    },
  })
}
