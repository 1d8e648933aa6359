import type { Context } from '../../access/context'
import { reviewFacts } from '../../facts/review'
import { dropLookAlikes } from '../../store/memory/facts'

export type KeepFactParameters = { id: string }

export type KeepFactResult = { id: string; status: 'kept' }

/** Settles a fact's conflicts by saying that it and the others are all true. Returns its id. */
export async function keepFact(context: Context, { id }: KeepFactParameters): Promise<KeepFactResult> {
  const { scope, passage } = (await reviewFacts(context, 'settle a conflict')).locate(id)
  dropLookAlikes(scope.memory.db, passage.seq)
  return { id: passage.id, status: 'kept' }
}
