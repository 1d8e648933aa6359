import { about } from '../../actions/about'
import { ROUTE, text } from '../argument-types'
import { aboutLists, LISTS_CUT } from '../code-map-text'
import { renderAnswer, replyResult } from '../render-reply'
import { defineTool, type Tool } from '../tool'

export const aboutTool: Tool = defineTool({
  name: 'about',
  description:
    "Get a thing's facts, outline, imports, importers, latest commits and holder. Use it before editing a file.",
  effect: 'reads',
  input: {
    thing: text('A file, path:lines, folder, symbol or topic'),
    from: ROUTE.from,
    override: ROUTE.override,
  },
  run: async (context, input) => {
    const data = await about(context, input)
    const lists = aboutLists({ ...data, truncated: undefined }).map(
      ([title, items]) => `${title}: ${items.join(', ')}`,
    )
    const { notes = [], ...result } = replyResult(data, [...data.answers.map(renderAnswer), ...lists])
    return { ...result, notes: [...notes, data.truncated && LISTS_CUT] }
  },
})
