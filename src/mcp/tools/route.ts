import * as z from 'zod/mini'
import { route } from '../../actions/route'
import { routeSteps } from '../code-map-text'
import { renderReply } from '../render-reply'
import { defineTool, ROUTE, type Tool, text } from '../tool'

export const routeTool: Tool = defineTool({
  name: 'route',
  description:
    'Get the few files to open for a task, in order, each with the reason. Use it before exploring.',
  effect: 'reads',
  input: {
    goal: text('The task, in a sentence'),
    limit: z.optional(z.number()),
    from: ROUTE.from,
    override: ROUTE.override,
  },
  run: async (context, input) => {
    const data = await route(context, input)
    const steps = routeSteps(data).map(([place, reason], at) => `${at + 1}. ${place}: ${reason}`)
    return {
      data,
      text: [steps.join('\n'), renderReply({ ...data, answers: [] })].filter(Boolean).join('\n\n'),
    }
  },
})
