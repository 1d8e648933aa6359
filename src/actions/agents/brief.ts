import { holderOf } from '../../access/caller'
import { type Context, workspaceOf } from '../../access/context'
import { readingFor } from '../../access/view'
import { type Brief, composeBrief } from '../../brief/compose-brief'
import { standingOf } from '../../claims/standing'
import { KnosError } from '../../errors'
import { wasRead } from '../../sources/catch-up'
import { refresh } from '../../sources/refresh'
import { liveClaims } from '../../store/memory/claims'
import { grouped } from '../../text/phrases'

export type BriefParameters = {
  /** The most tokens that the text may take; 1,000 by default. */
  budget?: number | undefined
}

const LARGEST_BUDGET = 100_000

/** Returns what a new agent should know: claims, recent edits, constraints, decisions and teammates. */
export async function brief(context: Context, { budget = 1000 }: BriefParameters = {}): Promise<Brief> {
  if (!Number.isInteger(budget) || budget < 1 || budget > LARGEST_BUDGET)
    throw new KnosError(
      'bad_budget',
      `The budget must be a whole number of tokens from 1 to ${grouped(LARGEST_BUDGET)}.`,
      { hint: 'Leave it out to get 1,000.' },
    )
  const workspace = workspaceOf(context)
  if (wasRead(workspace)) await refresh(context, workspace)
  const standing = standingOf(workspace, holderOf(context))
  const claims = liveClaims(workspace.memory.db, context.machine.now())
  return composeBrief(readingFor(context, workspace), { claims, standing, budget })
}
