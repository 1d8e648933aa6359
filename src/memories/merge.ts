import type { Read } from '../access/view'
import { type Answer, notShared, type Reply, type ReplyStatus } from '../reply'

/** An owner who is offline may have the answer, so that outranks having nothing shared. */
const BEST_FIRST: readonly ReplyStatus[] = ['answered', 'nothing', 'unreachable', 'not_shared']

/** Returns one reply for several memories. Their scores cannot be compared, so a search takes from each in turn. */
export function mergeReplies(
  replies: readonly Reply[],
  { tool, extra }: Pick<Read, 'tool' | 'extra'>,
): Reply {
  const [best = notShared()] = BEST_FIRST.flatMap((wanted) =>
    replies.filter(({ status }) => status === wanted),
  )
  if (tool !== 'search') return best
  const answers = replies
    .flatMap((reply) => reply.answers.map((answer, rank) => ({ answer, rank })))
    .sort((a, b) => a.rank - b.rank)
    .map(({ answer }) => answer)
  return { ...best, answers: answers.slice(0, Number(extra?.limit ?? answers.length)) }
}

/** Returns the reply with the source of every answer changed, those that they carry included. */
export function withSources<Result extends Reply>(
  reply: Result,
  change: (source: Answer['source']) => Answer['source'],
): Result {
  const changed = ({ source, linked, before, after, ...answer }: Answer): Answer => ({
    ...answer,
    source: change(source),
    ...(linked && { linked: changed(linked) }),
    ...(before && { before: before.map(changed) }),
    ...(after && { after: after.map(changed) }),
  })
  return { ...reply, answers: reply.answers.map(changed) }
}
