import type { LocalContext } from '../access/admit'
import { KnosError, toKnosError } from '../errors'
import { withEveryProject } from '../project/every-project'
import type { Team } from '../sharing/teams/team-records'
import { everyTeam } from '../sharing/teams/team-records'
import { counted } from '../text/phrases'
import type { SendSliceOptions, SliceOutcome } from './send-slice'
import { listTeamShares, sendSlice } from './send-slice'

/** How one project's slice fared with one team. */
export type SliceReport = SliceOutcome & { team: string; repo: string }

export type SendOptionsForAll = SendSliceOptions & {
  /** Only this team. */
  team?: Team | undefined
  /** Only the project in this folder. */
  folder?: string | undefined
}

/** Sends each slice that this machine has for a team, from the checkout that was shared. */
export async function sendSlices(
  context: LocalContext,
  { team: only, folder, ...options }: SendOptionsForAll = {},
): Promise<SliceReport[]> {
  const { machine, projects } = context
  const teams = only ? [only] : everyTeam(machine)
  const pairs = await withEveryProject(machine, (known) =>
    known
      .filter((project) => folder === undefined || project.folder === folder)
      .flatMap((project) =>
        teams.flatMap((team) =>
          project.repo && listTeamShares(project, team).length > 0 ? [{ team, repo: project.repo }] : [],
        ),
      ),
  )
  const reports: SliceReport[] = []
  for (const { team, repo } of pairs) {
    const outcome = await sendSlice(context, projects.checkout(repo), team, options).catch(
      (error: unknown) => ({ sent: 0, removed: 0, error: toKnosError(error) }),
    )
    reports.push({ ...outcome, team: team.name, repo: repo.name })
  }
  return reports
}

/** Returns the error for removals that a hub has not had. */
export function undeliveredError({ team, repo, error, undelivered }: SliceReport): KnosError {
  return new KnosError(
    'removal_undelivered',
    `${team}'s hub may still serve ${counted(undelivered?.all ?? 0, 'item')} that ${repo} has taken back. ${error?.message ?? ''}`.trim(),
    {
      hint: `Run \`knos sync\` when it answers. \`knos unshare --with ${team}\` stops all reads now, without the hub.`,
    },
  )
}
