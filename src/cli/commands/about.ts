import { about } from '../../actions/about'
import { aboutLists } from '../../mcp/code-map-text'
import type { Body } from '../command'
import { blocks, section } from '../render/layout'
import { renderReply, replyOutcome } from '../render/reply'

export const body: Body<{ from?: string }> = async ({ context, args, options: { from } }) => {
  const result = await about(context, { thing: args.join(' '), from })
  return replyOutcome(result, (reply, style) =>
    blocks(
      renderReply(reply, style),
      ...aboutLists(reply).map(([title, items]) => section(title, items.join('\n'), style)),
    ),
  )
}
