import { done } from '../../actions/done'
import { optionalText } from '../argument-types'
import { defineTool, type Tool } from '../tool'

export const doneTool: Tool = defineTool({
  name: 'done',
  description: 'Release your claim when the work is finished.',
  effect: 'writes',
  input: { topic: optionalText('Leave out to release all yours') },
  run: async (context, input) => {
    const data = await done(context, input)
    const topics = data.released.map(({ topic }) => `"${topic}"`).join(', ')
    return { data, text: topics && `Released ${topics}.`, notes: [!topics && 'You hold no such claim.'] }
  },
})
