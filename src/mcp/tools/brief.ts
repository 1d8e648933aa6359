import { brief } from '../../actions/agents/brief'
import { optionalNumber } from '../argument-types'
import { defineTool, QUOTED, type Tool } from '../tool'

export const briefTool: Tool = defineTool({
  name: 'brief',
  description: 'What to know before starting: who holds what, constraints, latest decisions.',
  effect: 'reads',
  input: { budget: optionalNumber('Tokens; 1000 by default') },
  run: async (context, input) => {
    const data = await brief(context, input)
    const quotes = [data.claims, data.constraints, data.decisions, data.teammates].flat().length > 0
    return { data, text: data.text, notes: [quotes && QUOTED, data.truncated && 'More: raise `budget`.'] }
  },
})
