import { admit, checkoutOf, LOCAL_CALLERS } from '../../access/admit'
import { holderOf } from '../../access/caller'
import type { Context } from '../../access/context'
import { localView } from '../../access/view'
import { type Brief, composeBrief } from '../../brief/compose-brief'
import { standingOf } from '../../claims/standing'
import { KnosError } from '../../errors'
import { wasRead } from '../../sources/catch-up'
import { refresh } from '../../sources/refresh'
import { grouped } from '../../text/phrases'

export type BriefParameters = {
  /** The most tokens that the text may take; 1,000 by default. */
  budget?: number | undefined
}

const LARGEST_BUDGET = 100_000

/** Returns what a new agent should know: claims, recent edits, constraints, decisions and teammates. */
export async function brief(context: Context, { budget = 1000 }: BriefParameters = {}): Promise<Brief> {
  admit(context, LOCAL_CALLERS, 'be briefed')
  if (!Number.isInteger(budget) || budget < 1 || budget > LARGEST_BUDGET)
    throw new KnosError(
      'bad_budget',
      `The budget must be a whole number of tokens from 1 to ${grouped(LARGEST_BUDGET)}.`,
      { hint: 'Leave it out to get 1,000.' },
    )
  const checkout = checkoutOf(context)
  if (wasRead(checkout)) await refresh(context, checkout)
  const standing = standingOf(checkout, holderOf(context.caller))
  return composeBrief(checkout, localView(context, checkout), { standing, budget })
}
