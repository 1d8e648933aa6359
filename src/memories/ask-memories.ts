import type { Answer, Reply, ReplyStatus } from '../reply'
import { notShared, withSources } from '../reply'
import type { NamedMemory, Query } from './memory'

/** An owner who is offline may have the answer, so that outranks having nothing shared. */
const BEST_FIRST: readonly ReplyStatus[] = ['answered', 'withheld', 'nothing', 'unreachable', 'not_shared']

/** Puts a query to each memory side by side, and returns their replies as one. With no memory, nothing is shared. */
export async function askMemories<Result extends Reply>(
  memories: readonly NamedMemory[],
  query: Query<Result>,
): Promise<Result | Reply> {
  const asked = memories.map(async (named) => cited(await named.memory.answer(query), named))
  // All finish first, so that none is still reading when a failure closes its store.
  await Promise.allSettled(asked)
  const replies = await Promise.all(asked)
  const [only, ...others] = replies
  return only && others.length === 0 ? only : merge(replies, query)
}

function merge(replies: readonly Reply[], { tool, extra }: Pick<Query, 'tool' | 'extra'>): Reply {
  const withStatus = (wanted: ReplyStatus): Reply[] => replies.filter(({ status }) => status === wanted)
  const [best = notShared()] = BEST_FIRST.flatMap(withStatus)
  const messages = new Set([best, ...withStatus('unreachable')].flatMap(({ message }) => message ?? []))
  const receipts = replies.flatMap((reply) => reply.receipts ?? [])
  return {
    ...best,
    ...(tool === 'search' && { answers: inTurn(replies).slice(0, Number(extra?.limit ?? Infinity)) }),
    ...(messages.size > 0 && { message: [...messages].join('\n') }),
    ...(receipts.length > 0 && { receipts }),
  }
}

/** Scores from different memories cannot be compared, so a search takes from each in turn. */
function inTurn(replies: readonly Reply[]): Answer[] {
  return replies
    .flatMap((reply) => reply.answers.map((answer, rank) => ({ answer, rank })))
    .sort((a, b) => a.rank - b.rank)
    .map(({ answer }) => answer)
}

function cited<Result extends Reply>(reply: Result, { repo, owner }: NamedMemory): Result {
  if (repo === undefined && !owner) return reply
  return withSources(reply, (source) => ({
    ...source,
    ...(repo !== undefined && { repo }),
    ...(owner && {
      owner: owner.address,
      label: `${source.label} (from ${[owner.name, source.repo].filter(Boolean).join('/')})`,
    }),
  }))
}
