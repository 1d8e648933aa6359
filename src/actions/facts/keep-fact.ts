import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { reviewFacts } from '../../facts/review'
import { dropLookAlikes } from '../../store/memory/facts'

export type KeepFactParameters = { id: string }

export type KeepFactResult = { id: string; status: 'kept' }

/** Settles a fact's conflicts by saying that it and the others are all true. Returns its id. */
export async function keepFact(context: Context, { id }: KeepFactParameters): Promise<KeepFactResult> {
  requireOwner(context, 'settle a conflict')
  const review = await reviewFacts(context)
  const { scope, passage } = review.locate(id)
  dropLookAlikes(review.storeUnder(scope), passage.seq)
  return { id: passage.id, status: 'kept' }
}
