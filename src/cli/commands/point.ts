import { resolve } from 'node:path'
import type { Context } from '../../access/context'
import type { PointParameters } from '../../actions/point'
import { point } from '../../actions/point'
import { readUnattended } from '../../actions/read-unattended'
import { workspaceAbove } from '../../project/workspaces'
import { renderCounts } from '../../text/kind-counts'
import type { Outcome } from '../command'
import { type Body, outcome } from '../command'
import { inEachRepo } from '../in-each-repo'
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
  const workspace = options.join || options.split ? undefined : workspaceAbove(context.machine, there.cwd)
  const pointAt = (cwd: string): Promise<Outcome> =>
    pointOne({ ...context, cwd }, { ...options, join: options.join && resolve(context.cwd, options.join) })
  return workspace ? inEachRepo(workspace, pointAt) : pointAt(there.cwd)
}

async function pointOne(context: Context, options: PointParameters): Promise<Outcome> {
  return outcome(
    await point(context, options),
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
