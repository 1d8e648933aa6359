import { resolve } from 'node:path'
import type { PointParameters } from '../../actions/point'
import { point } from '../../actions/point'
import { readUnattended } from '../../actions/read-unattended'
import { renderCounts } from '../../text/kind-counts'
import { type Body, outcome } from '../command'
import { renderSessionCounts } from '../render/agents'
import { renderClones, renderRegrouping } from '../render/clones'
import { renderSkipped } from '../render/counts'
import { renderGaps } from '../render/gaps'
import { lines } from '../render/layout'
import { renderVanished } from '../render/vanished'

export const body: Body<PointParameters & { unattended?: boolean }> = async ({
  context,
  args: [dir = '.'],
  options,
}) => {
  const there = { ...context, cwd: resolve(context.cwd, dir) }
  if (options.unattended) return void (await readUnattended(there))
  return outcome(
    await point(there, { ...options, join: options.join && resolve(context.cwd, options.join) }),
    ({ repo, counts, skipped, vanished, histories, ...result }, style) =>
      lines(
        renderRegrouping(options, result),
        `knos knows ${style.bold(repo)}: ${renderCounts(counts) || 'nothing yet'}.`,
        renderSkipped(skipped) && `Skipped ${renderSkipped(skipped)}.`,
        renderGaps(result.gaps),
        renderSessionCounts(histories),
        renderClones(result),
        renderVanished(vanished, style),
        style.dim('Next: knos ask "why …?", or knos connect to give your agents the same memory.'),
      ),
  )
}
