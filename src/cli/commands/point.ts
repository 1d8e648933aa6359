import { resolve } from 'node:path'
import { point } from '../../actions/point'
import { renderCounts } from '../../text/kind-counts'
import { type Body, outcome } from '../command'
import { renderSessionCounts } from '../render/agents'
import { renderSkipped } from '../render/counts'
import { lines } from '../render/layout'

export const body: Body<{ sessions: boolean }> = async ({ context, args: [dir = '.'], options }) =>
  outcome(
    await point({ ...context, cwd: resolve(context.cwd, dir) }, options),
    ({ repo, counts, skipped, histories }, { bold, dim }) =>
      lines(
        `knos knows ${bold(repo)}: ${renderCounts(counts) || 'nothing yet'}.`,
        renderSkipped(skipped) && `Skipped ${renderSkipped(skipped)}.`,
        renderSessionCounts(histories),
        dim('Next: knos ask "why …?", or knos connect to give your agents the same memory.'),
      ),
  )
