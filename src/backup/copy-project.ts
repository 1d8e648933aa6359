import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Admitted } from '../access/admit'
import { erasePurged } from '../clones/erase-purged'
import type { Machine } from '../machine'
import { clonesIn, peek } from '../project/folder'
import { accessLoss, memoryLoss } from '../project/losses'
import { locateClone } from '../project/recognise'
import { LOCAL_SOURCES, wasRead } from '../sources/catch-up'
import { ensureJudged, readSources } from '../sources/refresh'
import { countPurgeMarks, setUnscrubbed, unscrubbed } from '../store/access/purged'
import { readRules } from '../store/access/rules'
import { closing, copyDatabase } from '../store/copy'
import { slimStore } from '../store/memory/slim'
import { openStagedProject } from './staged'
import type { ProjectSummary } from './summary'
import { summariseProject } from './summary'

/** Reads what agents have said since a project was last asked, since their transcripts are not backed up. */
export async function catchUpProject(context: Admitted<'owner'>, folder: string): Promise<void> {
  const { machine, projects } = context
  for (const clone of clonesIn(folder)) {
    const repo = locateClone(machine, folder, clone)
    // Opening it also notes its origin, by which the next machine will know it.
    const checkout = repo && projects.existing(repo)
    if (!checkout || !wasRead(checkout)) continue
    await ensureJudged(context, checkout)
    await readSources(context, checkout, LOCAL_SOURCES)
  }
}

/** Copies a project's databases to another folder, less what git gives back. */
export function copyProject(machine: Machine, from: string, to: string): ProjectSummary {
  const lost = accessLoss(from) ?? memoryLoss(join(from, 'memory.db'))
  if (lost) throw lost
  const before = peek(join(from, 'access.db'), (access) =>
    access.snapshot(() => (unscrubbed(access).length > 0 ? undefined : countPurgeMarks(access))),
  )
  // The rules last, so that they cover all that the memory has.
  for (const name of ['memory.db', 'access.db'])
    if (existsSync(join(from, name))) copyDatabase(join(from, name), join(to, name))

  return closing(openStagedProject(machine, to), (copy) => {
    const { store, access } = copy
    // A purge was under way, and may not have reached the memory when that was copied.
    if (before !== countPurgeMarks(access)) erasePurged(copy)
    setUnscrubbed(access, [])
    access.run('DELETE FROM offers')
    slimStore(store, readRules(access).allowed)
    return summariseProject(copy)
  })
}
