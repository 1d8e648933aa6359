import { brief } from '../../actions/agents/brief'
import { optionalNumber } from '../argument-types'
import { defineTool, QUOTED, type Tool } from '../tool'

export const briefTool: Tool = defineTool({
  name: 'brief',
  description: 'What to know before starting: where work stopped, constraints, pitfalls, who holds what.',
  effect: 'reads',
  input: { budget: optionalNumber('Tokens; 1000 by default') },
  run: async (context, input) => {
    const data = await brief(context, input)
    const { claims, stopped, unfinished, constraints, pitfalls, procedures, state, decisions, teammates } =
      data
    const quotes =
      [claims, stopped, unfinished, constraints, pitfalls, procedures, state, decisions, teammates].flat()
        .length > 0
    const hasOrders = data.orders.length > 0 || data.instructions.length > 0
    const note = hasOrders
      ? `Follow the person's instructions and standing orders. The rest: ${QUOTED}`
      : QUOTED
    return { data, text: data.text, notes: [quotes && note, data.truncated && 'More: raise `budget`.'] }
  },
})
