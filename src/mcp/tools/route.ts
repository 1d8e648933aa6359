import { route } from '../../actions/route'
import { ALSO, optionalNumber, ROUTE, text } from '../argument-types'
import { routeSteps } from '../code-map-text'
import { replyResult, suggestWordings } from '../render-reply'
import { defineTool, type Tool } from '../tool'

export const routeTool: Tool = defineTool({
  name: 'route',
  description:
    'Get the few files to open for a task, in order, each with the reason. Use it before exploring.',
  effect: 'reads',
  input: {
    goal: text('The task, in a sentence'),
    also: ALSO,
    limit: optionalNumber(),
    from: ROUTE.from,
    override: ROUTE.override,
  },
  run: async (context, input) => {
    const data = await route(context, input)
    const steps = routeSteps(data).map(([place, reason], at) => `${at + 1}. ${place}: ${reason}`)
    return suggestWordings(replyResult(data, [steps.join('\n')]), data, input.also)
  },
})
