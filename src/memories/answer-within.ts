import type { Context } from '../access/context'
import { grantedView } from '../access/view'
import type { Checkout } from '../project/project'
import type { Reply } from '../reply'
import { refresh, refreshBranches } from '../sources/refresh'
import type { FolderGrant } from '../store/memory/scope'
import type { Query } from './memory'
import { noteReturned } from './note-returned'

/** Returns the reply from some folders alone. The caller answers for the reader having a right to them. */
export async function answerWithin<Result extends Reply>(
  context: Context,
  checkout: Checkout,
  grants: readonly FolderGrant[],
  query: Query<Result>,
): Promise<Result> {
  await refresh(context, checkout)
  await refreshBranches(context, checkout, grants)
  const reply = query.answer(grantedView(context, checkout, grants))
  noteReturned([checkout.store], query, reply)
  return reply
}
