import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import type { ResumedShare } from '../../backup/resume'
import { resumeEverywhere } from '../../backup/resume'
import { sendSlices } from '../../team/sync-teams'

export type ResumeSharesResult = { shares: ResumedShare[] }

/** Serves again, on their old terms, the shares from a backup that the chain still has. */
export async function resumeShares(context: Context): Promise<ResumeSharesResult> {
  requireOwner(context, 'resume shares')
  const shares = await resumeEverywhere(context)
  if (shares.some(({ isTeam, status }) => isTeam && status === 'resumed'))
    for (const { repo, team, error } of await sendSlices(context, { thorough: true }))
      if (error)
        context.onNotice(`${repo} will be sent to ${team} at the next \`knos sync\`. ${error.message}`)
  return { shares }
}
