import { admit, LOCAL_CALLERS } from '../../access/admit'
import type { Context } from '../../access/context'
import { workspaceFor } from '../../access/workspace-scopes'
import { workspaceAbove } from '../../project/workspaces'
import { locateRepo } from '../../repo/find-repo'
import { everyTeam } from '../../sharing/teams/team-records'
import { listShares } from '../../store/access/shares'

/**
 * Sends teams what a command has just changed in this project. An addition that cannot be sent waits, with a
 * notice. Throws if something was taken back here and a hub may still serve it.
 */
export async function sendChanges(context: Context): Promise<void> {
  admit(context, LOCAL_CALLERS, 'send changes')
  const { machine, cwd, projects } = context
  if (everyTeam(machine).length === 0) return
  const repo = locateRepo(machine, cwd)
  const checkout = repo && projects.existing(repo)
  // In a workspace, a command may have changed any of its repos.
  const workspace = checkout ? workspaceFor(context, checkout) : workspaceAbove(machine, cwd)
  const isShared = checkout && listShares(checkout.access).some(({ isTeam }) => isTeam)
  if (!workspace && !isShared) return

  const { sendSlices, undeliveredError } = await import('../../team/sync-teams')
  const reports = await sendSlices(context, { folder: workspace ? undefined : checkout?.folder })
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
