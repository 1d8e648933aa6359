import { show } from '../../actions/show'
import { type Body, outcome } from '../command'
import { renderReply } from '../render/reply'

export const body: Body<{ from?: string }> = async ({ context, args: [ref = ''], options: { from } }) => {
  const reply = await show(context, { ref, from })
  if (reply.status === 'nothing')
    context.onNotice('Give an id from `knos ask`, a commit sha, or a path such as src/app.ts:10-40.')
  return outcome(reply, renderReply, reply.status !== 'answered')
}
