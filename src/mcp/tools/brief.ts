import * as z from 'zod/mini'
import { brief } from '../../actions/agents/brief'
import { defineTool, described, type Tool } from '../tool'

export const briefTool: Tool = defineTool({
  name: 'brief',
  description: 'What to know before starting: who holds what, constraints, latest decisions.',
  effect: 'reads',
  input: { budget: z.optional(described(z.number(), 'Tokens; 1000 by default')) },
  run: async (context, input) => {
    const data = await brief(context, input)
    return { data, text: data.text }
  },
})
