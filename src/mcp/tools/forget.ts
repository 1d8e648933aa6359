import { forget } from '../../actions/forget'
import { optionalText, text } from '../argument-types'
import { defineTool, type Tool } from '../tool'

export const forgetTool: Tool = defineTool({
  name: 'forget',
  description: 'Archive a wrong or outdated answer so it stops appearing. A person can restore it.',
  effect: 'destroys',
  input: { id: text("The answer's id"), reason: optionalText('Why') },
  run: async (context, input) => {
    const data = await forget(context, input)
    return { data, text: `Archived ${data.id}.` }
  },
})
