import { show } from '../../actions/show'
import { ROUTE, text } from '../argument-types'
import { replyResult } from '../render-reply'
import { defineTool, type Tool } from '../tool'

export const readTool: Tool = defineTool({
  name: 'read',
  description: 'Get one answer in full with its surroundings, or lines of a file.',
  effect: 'reads',
  input: { ref: text("An answer's or session's id, or path[:from-to]"), ...ROUTE },
  run: async (context, { on_behalf_of, ...rest }) =>
    replyResult(await show(context, { ...rest, onBehalfOf: on_behalf_of })),
})
