import { admit, LOCAL_CALLERS } from '../../access/admit'
import type { Context } from '../../access/context'
import { workspaceFor } from '../../access/workspace-scopes'
import { workspaceAbove } from '../../project/workspaces'
import { locateRepo } from '../../repo/find-repo'
import { cachedClaims } from '../../sharing/teams/team-cache'
import { mayHaveTeams, teamsIfReadable } from '../../sharing/teams/team-records'
import { listShares } from '../../store/access/shares'

/**
 * Sends teams what a command has just changed in this project. An addition that cannot be sent waits, with a
 * notice. Throws if something was taken back here and a hub may still serve it.
 */
export async function sendChanges(context: Context): Promise<void> {
  admit(context, LOCAL_CALLERS, 'send changes')
  const { machine, cwd, projects } = context
  if (!mayHaveTeams(machine)) return
  const repo = locateRepo(machine, cwd)
  const checkout = repo && projects.existing(repo)
  // A claim may name what has just been made private.
  if (
    checkout &&
    teamsIfReadable(machine).some((team) => cachedClaims(machine, team).some(({ isOwn }) => isOwn))
  )
    await (await import('../../team/send-claims')).sendClaims(checkout, { onlyNews: true })
  // In a workspace, a command may have changed any of its repos.
  const workspace = checkout ? workspaceFor(context, checkout) : workspaceAbove(machine, cwd)
  const isShared = checkout && listShares(checkout.access).some(({ isTeam }) => isTeam)
  if (!workspace && !isShared) return

  const { reportUnsent, sendSlices, undeliveredError } = await import('../../team/sync-teams')
  const reports = await sendSlices(context, { folder: workspace ? undefined : checkout?.folder }).catch(
    (error: unknown) => (checkout ? reportUnsent(checkout, error) : []),
  )
  const failed = reports.find(({ undelivered }) => undelivered?.untold)
  for (const report of reports.filter((each) => each !== failed))
    if (report.error)
      context.onNotice(
        report.undelivered
          ? undeliveredError(report).message
          : `Not yet sent to ${report.team}: ${report.error.message} ${report.error.code === 'unreachable' ? 'Run `knos sync` later.' : report.error.hint}`,
      )
  if (failed) throw undeliveredError(failed)
}
