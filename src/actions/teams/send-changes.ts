import { admit, LOCAL_CALLERS } from '../../access/admit'
import type { Context } from '../../access/context'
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
  const repo = everyTeam(machine).length > 0 ? locateRepo(machine, cwd) : undefined
  const checkout = repo && projects.existing(repo)
  if (!checkout || !listShares(checkout.access).some(({ isTeam }) => isTeam)) return

  const { sendSlices, undeliveredError } = await import('../../team/sync-teams')
  const reports = await sendSlices(context, { folder: checkout.folder })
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
