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
  if (only && others.length === 0) return only
  return merge(
    replies,
    memories.flatMap(({ owner }) => owner?.name ?? []),
    query,
  )
}

function merge(
  replies: readonly Reply[],
  asked: string[],
  { tool, extra }: Pick<Query, 'tool' | 'extra'>,
): Reply {
  const withStatus = (wanted: ReplyStatus): Reply[] => replies.filter(({ status }) => status === wanted)
  const [best = notShared()] = BEST_FIRST.flatMap(withStatus)
  const troubled = replies.filter(({ unanswered }) => unanswered)
  const unanswered = troubled.flatMap((reply) => reply.unanswered ?? [])
  const isMiss = best.status === 'nothing' && asked.length > 0
  const said = [
    isMiss ? describeMiss(asked, unanswered) : best.message,
    ...troubled.map(({ message }) => message),
  ]
  const lines = new Set(said.flatMap((message) => message?.split('\n') ?? []))
  const receipts = replies.flatMap((reply) => reply.receipts ?? [])
  return {
    ...best,
    ...(tool === 'search' && { answers: inTurn(replies).slice(0, Number(extra?.limit ?? Infinity)) }),
    ...(lines.size > 0 && { message: [...lines].join('\n') }),
    ...(asked.length > 0 && { asked }),
    ...(unanswered.length > 0 && { unanswered }),
    ...(receipts.length > 0 && { receipts }),
  }
}

function describeMiss(asked: string[], unanswered: string[]): string {
  const silent = asked.filter((name) => unanswered.includes(name))
  const replied = asked.filter((name) => !silent.includes(name))
  const miss = `Nothing shared by ${replied.join(', ')} answers that.`
  return silent.length > 0 ? `${miss} ${silent.join(', ')} did not answer, and may know.` : miss
}

/** Scores from different memories cannot be compared, so a search takes from each in turn. What several have comes once. */
function inTurn(replies: readonly Reply[]): Answer[] {
  const firstFrom = new Map<string, Reply>()
  return replies
    .flatMap((reply) => reply.answers.map((answer, rank) => ({ reply, answer, rank })))
    .sort((a, b) => a.rank - b.rank)
    .filter(({ reply, answer }) => {
      const key = sameEverywhere(answer)
      if (!firstFrom.has(key)) firstFrom.set(key, reply)
      return firstFrom.get(key) === reply
    })
    .map(({ answer }) => answer)
}

/** Each memory has its own ids, but clones agree on a commit's sha, and on the text at a path. */
function sameEverywhere({ id, text, paths, source: { kind, ref } }: Answer): string {
  if (kind === 'commit') return `commit ${ref}`
  return kind === 'file' || kind === 'symbol' ? JSON.stringify([paths, text]) : id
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
