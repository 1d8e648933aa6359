import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { reviewFacts } from '../../facts/review'
import type { Answer } from '../../reply'
import { toAnswer } from '../../search/answer'
import { type Retirement, whyForgotten } from '../../store/memory/archive'
import type { Passage } from '../../store/memory/passage'
import { forgottenPassages } from '../../store/memory/read-facts'
import { isoTime } from '../../text/time'

export type Archived = {
  /** Its opening passage, whose id restores all of it. */
  answer: Answer
  at: string
  by: string
  reason?: string
}

export type ListArchivedResult = { archived: Archived[] }

/** Returns the commits, code, turns and notes that were forgotten, the latest first. `listFacts` has the facts. */
export async function listArchived(context: Context): Promise<ListArchivedResult> {
  requireOwner(context, 'list what is archived')
  const { scope, checkout } = await reviewFacts(context)
  const firsts = new Map<string | undefined, { passage: Passage; why: Retirement }>()
  for (const passage of forgottenPassages(scope)) {
    const why = whyForgotten(checkout.store, passage.id)
    if (why && !firsts.has(why.alongWith)) firsts.set(why.alongWith, { passage, why })
  }
  const archived = [...firsts.values()]
    .sort((a, b) => b.why.at - a.why.at)
    .map(({ passage, why: { at, author, reason } }) => ({
      answer: toAnswer(scope, passage),
      at: isoTime(at),
      by: author,
      ...(reason && { reason }),
    }))
  return { archived }
}
