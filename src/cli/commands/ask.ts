import { ask } from '../../actions/ask'
import type { Body } from '../command'
import { replyOutcome } from '../render/reply'

type Options = {
  also?: string[]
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
  options: { also, limit, source, path, since, asOf, from },
}) => {
  const sources = source?.flatMap((kinds) => kinds.split(','))
  const reply = await ask(context, {
    question: args.join(' '),
    also,
    limit,
    sources,
    path,
    since,
    asOf,
    from,
  })
  const filters = Object.entries({ source, path, since, 'as-of': asOf }).filter(([, value]) => value)
  if (reply.status === 'nothing' && filters.length > 0)
    context.onNotice(`The search was narrowed by ${filters.map(([flag]) => `--${flag}`).join(' and ')}.`)
  if (!also && (reply.weak || reply.status === 'nothing'))
    context.onNotice('No answer has most of those words. Try other wordings, with --also.')
  return replyOutcome(reply)
}
