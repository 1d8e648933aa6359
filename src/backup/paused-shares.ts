import type { Machine } from '../machine'
import { withEveryProject } from '../project/every-project'
import type { ProjectAccess } from '../sharing/kept-network'
import type { Share } from '../store/access/shares'
import { isPaused, listShares } from '../store/access/shares'
import { isoTime } from '../text/time'
import { projectName } from './summary'

/** A share from a backup, with the terms that it had then. */
export type PausedShare = Pick<
  Share,
  'reader' | 'readerName' | 'isTeam' | 'branch' | 'commits' | 'sessions'
> & {
  repo: string
  path: string
  expiresAt: string | null
}

/** Returns a project's paused shares, but for those that have expired. */
export function pausedIn({ machine, access }: ProjectAccess): Share[] {
  return listShares(access).filter((share) => isPaused(share) && machine.now() < (share.endsAt ?? Infinity))
}

export function listPaused(machine: Machine): Promise<PausedShare[]> {
  return withEveryProject(machine, (projects) =>
    projects.flatMap((project) => pausedIn(project).map((share) => describePaused(project, share))),
  )
}

export function describePaused(project: ProjectAccess, share: Share): PausedShare {
  const { folder: path, reader, readerName, isTeam, branch, commits, sessions, endsAt } = share
  const expiresAt = endsAt === null ? null : isoTime(endsAt)
  return {
    repo: projectName(project),
    path,
    reader,
    readerName,
    isTeam,
    branch,
    commits,
    sessions,
    expiresAt,
  }
}
