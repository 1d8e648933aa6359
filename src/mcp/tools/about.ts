import { about } from '../../actions/about'
import { aboutLists } from '../code-map-text'
import { renderReply } from '../render-reply'
import { defineTool, ROUTE, type Tool, text } from '../tool'

export const aboutTool: Tool = defineTool({
  name: 'about',
  description:
    "Get a thing's facts, outline, imports, importers, latest commits and holder. Use it before editing a file.",
  effect: 'reads',
  input: { thing: text('A file, folder, symbol or topic'), from: ROUTE.from, override: ROUTE.override },
  run: async (context, input) => {
    const data = await about(context, input)
    const lists = aboutLists(data).map(([title, items]) => `${title}: ${items.join(', ')}`)
    return { data, text: [renderReply(data), ...lists].filter(Boolean).join('\n\n') }
  },
})
