import { admit, LOCAL_CALLERS } from '../../access/admit'
import { holderOf } from '../../access/caller'
import type { Context } from '../../access/context'
import { localView } from '../../access/view'
import { catchUpForBrief } from '../../brief/catch-up'
import { type Brief, composeBrief, USUAL_BUDGET } from '../../brief/compose-brief'
import { briefWithoutRepo } from '../../brief/teammates-brief'
import { lessUnreadSecrets } from '../../brief/unread-secrets'
import { lookAtWorktree } from '../../brief/worktree'
import { takeNews } from '../../claims/news'
import { standingOf } from '../../claims/standing'
import { KnosError } from '../../errors'
import { joinedWithoutRepo } from '../../remote/joined-folders'
import type { News } from '../../reply'
import { wasRead } from '../../sources/catch-up'
import { judgedCheckout, refresh } from '../../sources/refresh'
import { grouped } from '../../text/phrases'

export type BriefParameters = {
  /** The most tokens that the text may take; by default 1,000, and the instructions on top. */
  budget?: number | undefined
}

const LARGEST_BUDGET = 100_000

/** Returns what a new agent should know: where work stopped, what was learned, and who holds what. */
export async function brief(context: Context, { budget }: BriefParameters = {}): Promise<Brief & News> {
  admit(context, LOCAL_CALLERS, 'be briefed')
  if (budget !== undefined && (!Number.isInteger(budget) || budget < 1 || budget > LARGEST_BUDGET))
    throw new KnosError(
      'bad_budget',
      `The budget must be a whole number of tokens from 1 to ${grouped(LARGEST_BUDGET)}.`,
      { hint: 'Leave it out to get 1,000.' },
    )
  const joined = joinedWithoutRepo(context)
  if (joined) return briefWithoutRepo(joined, budget ?? USUAL_BUDGET)
  const checkout = await judgedCheckout(context)
  // A brief does not wait for a repo's first reading.
  if (wasRead(checkout)) await refresh(context, checkout)
  const [worktree, knowsMoves] = await Promise.all([
    lookAtWorktree(checkout.repo),
    catchUpForBrief(context, checkout, 'asked'),
  ])
  const listed = knowsMoves ? worktree.uncommitted : []
  const uncommitted = context.caller.kind === 'owner' ? listed : await lessUnreadSecrets(checkout, listed)
  const standing = standingOf(checkout, holderOf(context.caller))
  const composed = composeBrief(checkout, localView(context, checkout), {
    standing,
    worktree: { ...worktree, uncommitted },
    budget,
  })
  return { ...composed, ...(await takeNews(checkout, context.caller)) }
}
