import { show } from '../../actions/show'
import { replyResult } from '../render-reply'
import { defineTool, ROUTE, type Tool, text } from '../tool'

export const readTool: Tool = defineTool({
  name: 'read',
  description: 'Get one answer in full with its surroundings, or lines of a file.',
  effect: 'reads',
  input: { ref: text("An answer's id, or path[:from-to]"), ...ROUTE },
  run: async (context, { on_behalf_of, ...rest }) =>
    replyResult(await show(context, { ...rest, onBehalfOf: on_behalf_of })),
})
