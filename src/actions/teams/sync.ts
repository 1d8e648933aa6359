import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import type { KnosError } from '../../errors'
import { toKnosError } from '../../errors'
import { locateRepo } from '../../repo/find-repo'
import type { TeamFlags } from '../../sharing/teams/choose-team'
import { chooseTeam } from '../../sharing/teams/choose-team'
import { cloneMarks } from '../../sharing/teams/clone-marks'
import { everyTeam, listTeams } from '../../sharing/teams/team-records'
import { refreshGiven } from '../../team/refresh-given'
import { sendClaims } from '../../team/send-claims'
import { sendSlices, undeliveredError } from '../../team/sync-teams'

export type SyncParameters = TeamFlags

export type SyncResult = {
  /** How many commits, files, facts and exchanges went to hubs, and how many were taken off them. */
  sent: number
  removed: number
  slices: { team: string; repo: string; sent: number; removed: number; frozen: boolean }[]
  /** What is still to do, and why. */
  failures: { team: string; repo: string | null; code: string; message: string; hint: string }[]
}

/** Sends each team's hub what has changed in every shared repo, and refreshes what hooks read. */
export async function sync(context: Context, parameters: SyncParameters = {}): Promise<SyncResult> {
  requireOwner(context, 'sync')
  const { machine, cwd, projects } = context
  const named =
    parameters.team !== undefined || everyTeam(machine).length === 0
      ? chooseTeam(machine, parameters)
      : undefined
  const teams = named ? [named] : listTeams(machine)
  const failures: SyncResult['failures'] = []
  const fail = (team: string, repo: string | null, { code, message, hint }: KnosError): void => {
    if (!failures.some((each) => each.team === team && each.message === message))
      failures.push({ team, repo, code, message, hint })
  }
  const refreshAll = (): Promise<unknown> =>
    Promise.all(
      teams.map((team) =>
        refreshGiven(machine, team).catch((error: unknown) => fail(team.name, null, toKnosError(error))),
      ),
    )

  // First for a hub that lacks the team's rules, and again for what this sends.
  await refreshAll()
  const reports = await sendSlices(context, { team: named, thorough: true })
  for (const report of reports)
    if (report.error)
      fail(report.team, report.repo, report.undelivered ? undeliveredError(report) : report.error)
  if (reports.some(({ error }) => !error)) await refreshAll()
  const repo = locateRepo(machine, cwd)
  const checkout = repo && projects.existing(repo)
  if (repo) for (const team of teams) await cloneMarks(machine, team, repo)
  if (checkout) await sendClaims(checkout, { onlyNews: true })

  const sum = (count: 'sent' | 'removed'): number =>
    reports.reduce((total, report) => total + report[count], 0)
  const isFrozen = (name: string): boolean => reports.some(({ team, frozen }) => frozen && team === name)
  return {
    sent: sum('sent'),
    removed: sum('removed'),
    slices: reports.map(({ team, repo, sent, removed, frozen = false }) => ({
      team,
      repo,
      sent,
      removed,
      frozen,
    })),
    // One who has left is told that their slice is frozen, which says the same.
    failures: failures.filter(({ team, code }) => code !== 'not_member' || !isFrozen(team)),
  }
}
