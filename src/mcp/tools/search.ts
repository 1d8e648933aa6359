import { ask } from '../../actions/ask'
import { ALSO, optionalNumber, optionalText, ROUTE, text } from '../argument-types'
import { replyResult, suggestWordings } from '../render-reply'
import { defineTool, type Tool } from '../tool'

export const searchTool: Tool = defineTool({
  name: 'search',
  description:
    "Ask this repo's memory: commits, code, docs, facts and every agent's past sessions. Returns verbatim passages with their sources, or nothing. It matches words, so fill `also`. Use it before guessing why something is so.",
  effect: 'reads',
  input: {
    query: text('A whole question, keywords, or a pasted error'),
    also: ALSO,
    limit: optionalNumber('Most answers; default 5'),
    ...ROUTE,
    as_of: optionalText('An ISO date: answer as things stood then'),
  },
  run: async (context, { query, on_behalf_of, as_of, ...rest }) => {
    const reply = await ask(context, { ...rest, question: query, onBehalfOf: on_behalf_of, asOf: as_of })
    return suggestWordings(replyResult(reply), reply, rest.also)
  },
})
