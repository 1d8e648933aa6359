import { ask } from '../../actions/ask'
import { type Body, outcome } from '../command'
import { renderReply } from '../render/reply'

type Options = {
  limit?: number
  source?: string[]
  path?: string
  since?: string
  asOf?: string
  from?: string
}

export const body: Body<Options> = async ({
  context,
  args,
  options: { limit, source, path, since, asOf, from },
}) => {
  const sources = source?.flatMap((kinds) => kinds.split(','))
  const reply = await ask(context, { question: args.join(' '), limit, sources, path, since, asOf, from })
  return outcome(reply, renderReply, reply.status === 'unreachable')
}
