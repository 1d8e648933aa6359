import { done } from '../../actions/done'
import { optionalText } from '../argument-types'
import { defineTool, type Tool } from '../tool'

export const doneTool: Tool = defineTool({
  name: 'done',
  description: 'Release your claim when you finish or stop.',
  effect: 'writes',
  input: {
    topic: optionalText('Leave out to release all yours'),
    note: optionalText('For whoever comes next: what is left, what to watch for'),
  },
  run: async (context, input) => {
    const data = await done(context, input)
    const topics = data.released.map(({ topic }) => `"${topic}"`).join(', ')
    const text = [topics && `Released ${topics}.`, data.noteId && 'The note is in the next brief.']
      .filter(Boolean)
      .join(' ')
    const missed = !topics && (input.topic !== undefined || !data.noteId)
    return { data, text, notes: [missed && 'You hold no such claim.'] }
  },
})
