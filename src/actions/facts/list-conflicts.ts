import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import type { Fact } from '../../facts/record'
import { reviewFacts } from '../../facts/review'
import { lookAlikesOf, newestFirst } from '../../store/memory/read-facts'

export type Conflict = {
  newer: Fact
  older: Fact
  /** The command that settles it in favour of the newer fact. */
  settle: string
}

export type ListConflictsResult = { conflicts: Conflict[] }

/** Returns each pair of current facts that may contradict each other. */
export async function listConflicts(context: Context): Promise<ListConflictsResult> {
  requireOwner(context, 'list conflicts')
  const review = await reviewFacts(context)
  const conflicts = review.all().flatMap(({ scope, passage }) => {
    const inOrder = newestFirst(scope, [passage, ...lookAlikesOf(scope, passage)])
    return inOrder.slice(inOrder.indexOf(passage) + 1).map((older) => ({
      newer: review.describe({ scope, passage }),
      older: review.describe({ scope, passage: older }),
      settle: `knos facts supersede ${older.id} ${passage.id}`,
    }))
  })
  return { conflicts }
}
