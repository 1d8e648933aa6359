import { rmSync } from 'node:fs'
import { KnosError } from '../errors'
import { openOffers } from '../market/on-sale'
import { listClones, saveClone } from '../project/clones'
import { writeLink } from '../project/links'
import { dropNotices } from '../project/notices'
import type { Checkout, Project } from '../project/project'
import type { Projects } from '../project/projects'
import { listKnownClones, locateClone } from '../project/recognise'
import { passOnRelatives } from '../project/relatives'
import { locateRepo, realPath } from '../repo/find-repo'
import { loadPurged } from '../sources/purge-marks'
import { appendAudit, eraseAuditEntry, listAudit } from '../store/access/audit'
import { tipOf } from '../store/access/hash-chain'
import { listShares } from '../store/access/shares'
import { type Merged, mergeProject, numbersFor } from './merge-project'

/** Makes one memory of a checkout's and another. `other` is a checkout, the path that one had, or a memory's folder. */
export async function joinMemories(
  projects: Projects,
  here: Checkout,
  other: string,
): Promise<Merged | undefined> {
  const folder = folderMeant(projects, here, other)
  if (folder === here.folder) return undefined
  const there = projects.project(folder)
  if (hasReaders(here) && hasReaders(there))
    throw new KnosError('both_shared', 'Both memories have shares or offers, and only one can keep them.', {
      hint: 'In one of them, end what `knos status` lists. Then join, and share again.',
    })
  const [target, source] = hasReaders(here) ? [here, there] : [there, here]

  const numberFor = numbersFor(target, source)
  const clones = listClones(source.access)
  const repos = clones.map((clone) => locateClone(here.machine, source.folder, clone))
  const merged = await mergeProject(target, source, numberFor)
  for (const [at, clone] of clones.entries()) {
    const number = numberFor(clone.number)
    saveClone(target.access, { ...clone, number })
    if (repos[at]) writeLink(here.machine, repos[at], { folder: target.folder, clone: number })
  }
  // Agents went on writing to the source until they saw the new links.
  const late = await mergeProject(target, source, numberFor)
  copyReads(target, source)
  passOnRelatives(source, target)
  dropNotices(target.access)
  projects.close()
  rmSync(source.folder, { recursive: true, force: true })
  return { ...merged, facts: merged.facts + late.facts, turns: merged.turns + late.turns }
}

function folderMeant(projects: Projects, { machine, folder }: Checkout, typed: string): string {
  const path = realPath(typed) ?? typed
  const known = listKnownClones(machine)
  const named = known.find((clone) => realPath(clone.folder) === path)
  if (named) return named.folder
  const repo = locateRepo(machine, path)
  if (repo && repo.root === path) return projects.checkout(repo).folder
  const [former, rival] = new Set(
    known
      .filter(({ roots, formerRoots }) => [...roots, ...formerRoots].includes(path))
      .map((clone) => clone.folder),
  )
  if (former && !rival) return former
  throw new KnosError('no_memory', `knos knows of no one memory for ${typed}.`, {
    hint: `Name the top folder of another checkout, or a memory's folder, such as ${folder}.`,
  })
}

/** A grant that is still on the chain needs its record here, if only to be revoked. */
export function hasReaders(project: Project): boolean {
  return listShares(project.access).some(({ state }) => state !== 'revoked') || openOffers(project).length > 0
}

/** Two hash chains cannot be one, so the source's reads are added to the end of the target's. */
function copyReads(target: Project, source: Project): void {
  const nameOf = ({ at, reader, tool }: { at: number; reader: string; tool: string }): string =>
    `${at} ${reader} ${tool}`
  const purged = loadPurged(target)
  target.access.write(() => {
    const known = new Set(listAudit(target.access, { limit: -1 }).map(nameOf))
    for (const read of listAudit(source.access, { limit: -1 }).reverse()) {
      if (known.has(nameOf(read))) continue
      const question = read.question === null || purged.text(read.question) ? undefined : read.question
      appendAudit(target.access, { ...read, question: question ?? '' })
      if (question === undefined) eraseAuditEntry(target.access, tipOf(target.access, 'audit').entry)
    }
  })
}
