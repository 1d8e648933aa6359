import { claim } from '../../actions/claim'
import { optionalPaths, ROUTE, text } from '../argument-types'
import { defineTool, QUOTED, type Tool } from '../tool'

export const claimTool: Tool = defineTool({
  name: 'claim',
  description:
    'Take a piece of work before editing, so other agents keep off it. Lasts 30 minutes; your activity on it renews it.',
  effect: 'writes',
  input: {
    topic: text('A few words, such as "queue migration"'),
    paths: optionalPaths('Files or folders you will edit'),
    override: ROUTE.override,
  },
  run: async (context, input) => {
    const data = await claim(context, input)
    const failed = data.status === 'held'
    const advice = failed && 'Work on something else, or claim again with `override` and your reason.'
    return { data, failed, text: data.message, notes: [data.held.length > 0 && QUOTED, advice] }
  },
})
