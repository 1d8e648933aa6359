import type { LocalContext } from '../access/admit'
import { KnosError, toKnosError } from '../errors'
import { withEveryProject } from '../project/every-project'
import type { Checkout } from '../project/project'
import type { Team } from '../sharing/teams/team-records'
import { everyTeam } from '../sharing/teams/team-records'
import { listShares } from '../store/access/shares'
import { counted } from '../text/phrases'
import type { SendSliceOptions, SliceOutcome } from './send-slice'
import { failure, sendSlice } from './send-slice'
import { listTeamShares } from './slice-terms'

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
    const names = { team: team.name, repo: repo.name }
    try {
      reports.push({ ...(await sendSlice(context, projects.checkout(repo), team, options)), ...names })
    } catch (error) {
      // One project that will not open must not keep the others back.
      reports.push({ sent: 0, removed: 0, error: toKnosError(error), ...names })
    }
  }
  return reports
}

/** Returns how a project stands with each team that it is shared with, when not even the list of teams can be read. */
export function reportUnsent(checkout: Checkout, error: unknown): Promise<SliceReport[]> {
  const shares = listShares(checkout.access).filter(({ isTeam, state }) => isTeam && state !== 'revoked')
  const teams = new Map(shares.map(({ reader, readerName }) => [reader, readerName ?? reader]))
  return Promise.all(
    [...teams].map(async ([address, team]) => ({
      ...(await failure(checkout, address, error)),
      team,
      repo: checkout.repo.name,
    })),
  )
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
