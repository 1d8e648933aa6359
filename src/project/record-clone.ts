import { statSync } from 'node:fs'
import { readOrigin } from '../repo/config'
import type { Repo } from '../repo/find-repo'
import { worktreeRoots } from '../repo/stamps'
import { isShared } from '../store/access/merge-rules'
import { isPaused, listShares } from '../store/access/shares'
import { reconsiderOtherHistories } from '../store/memory/histories'
import { findClone, lastClone, listClones, saveClone, takeNumbers } from './clones'
import type { Location } from './folder'
import { leaveNotice } from './notices'
import type { Project } from './project'
import { listKnownClones } from './recognise'
import { findRelatives, lastSessionAt } from './relatives'
import { signsOf } from './signs'

const OUTSIDE_SHARES = 'Its facts and sessions stay out of each share until you run that `knos share` again.'
const PAUSED_SHARES = 'Its shares came from a backup. To serve them from here, run `knos restore --shares`.'

/** Gives a further clone its number in a project, and returns that. */
export function addClone(project: Project, repo: Repo): number {
  const { access, store } = project
  const location = locationOf(project, repo, undefined)
  // Its sessions were taken for another repo's until now.
  store.write(() => reconsiderOtherHistories(store))
  return access.write(() => {
    const clones = listClones(access)
    const raced = clones.find(
      ({ commonDir, signs }) => commonDir === repo.commonDir && signs[0] === location.signs[0],
    )
    if (raced) return raced.number
    const number = takeNumbers(access, 1)
    saveClone(access, { ...location, number })
    leaveNotice(
      access,
      number,
      `This is a clone of ${clones[0]?.roots[0]}, and uses the same memory. If it is another project, run \`knos point --split\`.`,
    )
    if (listShares(access).some(isPaused)) leaveNotice(access, number, PAUSED_SHARES)
    else if (isShared(access)) leaveNotice(access, number, OUTSIDE_SHARES)
    return number
  })
}

/** Returns whether a project can have given a repo this number. A link may outlive the memory that it led to. */
export function fitsRecord({ access }: Project, number: number): boolean {
  return number <= lastClone(access)
}

/** Notes where a clone is now, if that has changed. */
export function recordClone(project: Project, repo: Repo, number: number): void {
  const known = findClone(project.access, number)
  const location = locationOf(project, repo, known)
  if (JSON.stringify(location) === JSON.stringify(known)) return
  // First, so that a run which is stopped in between looks again.
  if (location.origin !== known?.origin) findRelatives(project, repo, number)
  saveClone(project.access, { ...location, number })
}

function locationOf(project: Project, repo: Repo, known: Location | undefined): Location {
  const roots = worktreeRoots(repo).sort()
  const formerRoots = [...new Set([...(known?.formerRoots ?? []), ...(known?.roots ?? [])])].filter(
    (root) => !roots.includes(root),
  )
  const since = known?.commonDir === repo.commonDir ? known.since : tookOverAt(project, repo)
  return {
    commonDir: repo.commonDir,
    roots,
    formerRoots,
    signs: signsOf(repo),
    origin: readOrigin(repo),
    since,
  }
}

/** Returns when a repo came to a folder that another project had, if one did. */
function tookOverAt({ machine, folder }: Project, repo: Repo): number | undefined {
  const before = listKnownClones(machine).filter(
    (clone) => clone.folder !== folder && [...clone.roots, ...clone.formerRoots].includes(repo.root),
  )
  if (before.length === 0) return undefined
  // A repo that was moved here was made before it came.
  const made = statSync(repo.commonDir).birthtimeMs || machine.now()
  return Math.round(Math.max(made, ...before.map((clone) => lastSessionAt(clone.folder))))
}
