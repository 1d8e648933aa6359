import { setUnscrubbed, unscrubbed } from '../store/access/purged'
import { scrubStore } from '../store/memory/purge'
import { scrub } from '../store/scrub'
import type { Project } from './project'
import type { Projects } from './projects'

/** Finishes any purge that a full disk or a kill stopped after its passage was gone. */
export function finishPurges(projects: Projects, project: Project): void {
  if (unscrubbed(project.access).length > 0) scrubAll(projects, project)
}

/** Rewrites a project's files and the personal store, so that no purged text is left in them. */
export function scrubAll(projects: Projects, { access, store }: Project): void {
  const ids = unscrubbed(access)
  for (const each of [store, projects.existingPersonal()]) if (each) scrubStore(each)
  scrub(access)
  access.write(() =>
    setUnscrubbed(
      access,
      unscrubbed(access).filter((id) => !ids.includes(id)),
    ),
  )
}
