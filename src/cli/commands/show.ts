import { show } from '../../actions/show'
import { type Body, refusal } from '../command'
import { BEHIND, replyOutcome } from '../render/reply'

export const body: Body<{ from?: string }> = async ({ context, args: [ref = ''], options: { from } }) => {
  const reply = await show(context, { ref, from })
  if (reply.status === 'answered' || reply.status === 'unreachable') return replyOutcome(reply)
  if (reply.behind) context.onNotice(BEHIND)
  return refusal(reply, {
    message: reply.message ?? 'There is nothing to show.',
    hint:
      reply.status === 'not_shared'
        ? 'Ask the owner to run `knos share`.'
        : 'Give an id from `knos ask`, a sha, or lines that a file has, as in src/app.ts:10-40. For a folder, use `knos about`.',
  })
}
