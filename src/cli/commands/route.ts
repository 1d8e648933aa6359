import { route } from '../../actions/route'
import { routeSteps } from '../../mcp/code-map-text'
import type { Body } from '../command'
import { blocks, indent, wrap } from '../render/layout'
import { renderReply, replyOutcome } from '../render/reply'

export const body: Body<{ also?: string[]; limit?: number; from?: string }> = async ({
  context,
  args,
  options: { also, limit, from },
}) => {
  const result = await route(context, { goal: args.join(' '), also, limit, from })
  return replyOutcome(result, (reply, style) =>
    blocks(
      routeSteps(reply)
        .map(([place, reason]) => `${style.bold(style.cyan(place))}\n${wrap(indent(reason), style.columns)}`)
        .join('\n'),
      renderReply({ ...reply, answers: [] }, style),
    ),
  )
}
