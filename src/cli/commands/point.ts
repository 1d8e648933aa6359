import { resolve } from 'node:path'
import { point } from '../../actions/point'
import { renderCounts } from '../../text/kind-counts'
import { type Body, outcome } from '../command'
import { renderSessionCounts } from '../render/agents'
import { renderSkipped } from '../render/counts'
import { lines } from '../render/layout'
import { renderVanished } from '../render/vanished'

export const body: Body<{ sessions: boolean }> = async ({ context, args: [dir = '.'], options }) =>
  outcome(
    await point({ ...context, cwd: resolve(context.cwd, dir) }, options),
    ({ repo, counts, skipped, vanished, histories }, style) =>
      lines(
        `knos knows ${style.bold(repo)}: ${renderCounts(counts) || 'nothing yet'}.`,
        renderSkipped(skipped) && `Skipped ${renderSkipped(skipped)}.`,
        renderSessionCounts(histories),
        renderVanished(vanished, style),
        style.dim('Next: knos ask "why …?", or knos connect to give your agents the same memory.'),
      ),
  )
