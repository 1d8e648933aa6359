import type { Fact } from '../../facts/record'
import { lookAlikesOf, newestFirst } from '../../store/read-facts'
import type { Context } from '../context'
import { reviewFacts } from './review'

export type Conflict = {
  newer: Fact
  older: Fact
  /** The command that settles it in favour of the newer fact. */
  settle: string
}

export type ListConflictsResult = { conflicts: Conflict[] }

/** Returns each pair of current facts that may contradict each other. */
export async function listConflicts(context: Context): Promise<ListConflictsResult> {
  const review = await reviewFacts(context, 'list conflicts')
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
