import { knosHome } from '../machine'
import { keysOf } from '../store/access/former-keys'
import { readPurgeMarks, setUnscrubbed, unscrubbed } from '../store/access/purged'
import { keyedId } from '../store/memory/ids'
import { scrubStore } from '../store/memory/purge'
import { scrubSnapshot } from '../store/memory/snapshot'
import { personalPath } from '../store/memory/store'
import { scrub } from '../store/scrub'
import { snapshotTime } from '../store/snapshot-file'
import { clearStaging } from '../store/staging'
import type { Project } from './project'
import type { Projects } from './projects'
import { deleteSetAside } from './set-aside'
import { workspaceNames } from './workspaces'

/** Finishes any purge that a full disk or a kill stopped after its passage was gone. */
export function finishPurges(projects: Projects, project: Project): void {
  if (unscrubbed(project.access).length > 0) scrubAll(projects, project)
}

/** Rewrites a project's files, the stores that are kept apart, and their snapshots, so that no purged text is left in them. */
export function scrubAll(projects: Projects, { machine, folder, access, store }: Project): void {
  const ids = unscrubbed(access)
  const marks = readPurgeMarks(access)
  const keys = keysOf({ access, store })
  // A deleted personal store can leave a snapshot behind.
  const personal =
    snapshotTime(personalPath(machine)) === undefined ? projects.existingPersonal() : projects.personal()
  const workspaces = workspaceNames(machine).flatMap((name) => projects.existingApart(name) ?? [])
  for (const each of [store, ...(personal ? [personal] : []), ...workspaces]) {
    scrubSnapshot(each, (text) => keys.some((key) => marks.has(keyedId(key, 'purged text', text))))
    scrubStore(each)
  }
  for (const each of [folder, knosHome(machine)]) deleteSetAside(each)
  clearStaging(machine)
  scrub(access)
  access.write(() =>
    setUnscrubbed(
      access,
      unscrubbed(access).filter((id) => !ids.includes(id)),
    ),
  )
}
