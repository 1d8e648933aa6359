import type { Context } from '../access/context'
import { grantedView } from '../access/view'
import type { Checkout } from '../project/project'
import type { Reply } from '../reply'
import { readSources, refresh, refreshBranches } from '../sources/refresh'
import type { FolderGrant } from '../store/memory/scope'
import { answerAroundClaims } from './around-claims'
import type { Query } from './memory'
import { noteReturned } from './note-returned'

/** Returns the reply from some folders alone, less what teams' `rules` hide. The caller answers for the reader having a right to them. */
export async function answerWithin<Result extends Reply>(
  context: Context,
  checkout: Checkout,
  grants: readonly FolderGrant[],
  query: Query<Result>,
  rules: readonly string[] = [],
): Promise<Result | Reply> {
  // A full disk is no excuse here: what could not be read might have made something private.
  await refresh(context, checkout, readSources)
  await refreshBranches(context, checkout, grants)
  const { caller } = context
  const view = grantedView(context, checkout, grants, rules)
  // Or `on_behalf_of` would be a local agent's way around a claim.
  const reply = await (caller.kind === 'agent'
    ? answerAroundClaims(checkout, view, caller.agent, query)
    : query.answer(view))
  noteReturned([checkout.store], query, reply)
  return reply
}
