import { route } from '../../actions/route'
import { routeSteps } from '../../mcp/code-map-text'
import { type Body, outcome } from '../command'
import { blocks, indent } from '../render/layout'
import { renderReply } from '../render/reply'

export const body: Body<{ limit?: number; from?: string }> = async ({
  context,
  args,
  options: { limit, from },
}) => {
  const result = await route(context, { goal: args.join(' '), limit, from })
  return outcome(
    result,
    (reply, style) =>
      blocks(
        routeSteps(reply)
          .map(([place, reason]) => `${style.bold(style.cyan(place))}\n${indent(reason)}`)
          .join('\n'),
        renderReply({ ...reply, answers: [] }, style),
      ),
    result.status === 'unreachable',
  )
}
