import { existsSync, renameSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { Admitted } from '../access/admit'
import type { Context } from '../access/context'
import { ensureSorted } from '../access/sorting'
import { erasePurged } from '../clones/erase-purged'
import { hasReaders, joinMemories } from '../clones/join'
import { mergeProject } from '../clones/merge-project'
import type { Machine } from '../machine'
import { knosHome } from '../machine'
import { openOffers } from '../market/on-sale'
import { lastClone } from '../project/clones'
import { clonesIn } from '../project/folder'
import type { Checkout, Project } from '../project/project'
import { locateClone, spareFolder } from '../project/recognise'
import { addRelative, carryRules, describeRelative } from '../project/relatives'
import type { Repo } from '../repo/find-repo'
import { keepNetwork, keptNetwork } from '../sharing/kept-network'
import { addFormerKeys, keysOf } from '../store/access/former-keys'
import { addPurgeMarks, readPurgeMarks } from '../store/access/purged'
import { isPaused, listShares } from '../store/access/shares'
import { setApproved } from '../store/memory/facts'
import { everythingToSave } from '../store/memory/snapshot'
import { newKey } from '../store/memory/store'
import { hasPassage } from '../store/memory/write-passages'
import { settings } from '../store/settings'
import { carryShares, pauseShares } from './carry-shares'
import { mergeReads, mergeShareChanges } from './merge-trails'
import type { Neighbour } from './neighbours'
import { findSame, listNeighbours, relationOf } from './neighbours'
import { openStagedProject } from './staged'
import type { ProjectSummary } from './summary'
import { summariseProject } from './summary'

export type RestoredProject = ProjectSummary & {
  /** Where its memory now is. */
  folder: string
  /** Whether it was merged with a memory that was here. */
  merged: boolean
  /** A checkout that uses it already. */
  checkout: string | null
}

export type RestoreProjectOptions = {
  /** The folder of the copy. It is used up. */
  staged: string
  /** The keys of every project in the backup. Those were apart, and stay so. */
  backedUp: readonly string[]
}

/** The last number that had been given to a clone when a restore joined a memory that was here. */
export const JOINED_UP_TO = 'joined by restore up to'

/** Makes a backup's project one of this machine's. If it is stopped, run it again: nothing comes twice. */
export async function restoreProject(
  context: Admitted<'owner'>,
  { staged, backedUp }: RestoreProjectOptions,
): Promise<RestoredProject> {
  const { machine, projects } = context
  const neighbours = listNeighbours(machine)
  const copy = openStagedProject(machine, staged)
  const summary = summariseProject(copy)
  const same = findSame(neighbours, copy)
  const isStranger = (each: Neighbour): boolean =>
    each !== same && !each.wasSplit && !backedUp.includes(each.keys[0] ?? '')
  const related = neighbours.filter(isStranger).map((each) => ({ ...each, relation: relationOf(each, copy) }))
  const clones = related.filter(({ relation }) => relation === 'clone')
  try {
    pauseShares(copy)
    for (const { folder } of same ? [same, ...clones] : clones) takePurges(copy, projects.project(folder))
    if (same) await mergeCopy(context, projects.project(same.folder), copy)
  } finally {
    copy.close()
  }

  let folder = same?.folder ?? moveIntoPlace(machine, staged)
  for (const { repo } of clones)
    if (repo) folder = await joinNeighbour(context, projects.checkout(repo), folder)
  for (const { repo, relation } of related)
    if (repo && relation === 'fork') followRules(context, repo, folder)
  const project = projects.project(folder)
  ensureSorted(project)
  const network = keptNetwork(project)
  if (network) keepNetwork(project, network)
  const checkout =
    clonesIn(folder)
      .map((clone) => locateClone(machine, folder, clone))
      .find(Boolean)?.root ?? null
  return { ...summary, folder, merged: same !== undefined || clones.some(({ repo }) => repo), checkout }
}

/** Erases from the copy what was purged here, before any of it can be read. */
function takePurges(copy: Project, here: Project): void {
  const known = readPurgeMarks(copy.access)
  const later = [...readPurgeMarks(here.access)].filter((mark) => !known.has(mark))
  if (later.length === 0) return
  addFormerKeys(copy.access, copy.store, keysOf(here))
  addPurgeMarks(copy.access, later)
  erasePurged(copy)
}

async function mergeCopy(context: Context, target: Project, copy: Project): Promise<void> {
  // A false alarm may have been hidden again since, and a purged text written again on purpose.
  copy.access.run('DELETE FROM allowed')
  copy.access.run(
    'DELETE FROM purged WHERE mark IN (SELECT value FROM json_each(?))',
    JSON.stringify([...readPurgeMarks(target.access)]),
  )
  // So may an approval have been taken back.
  copy.store.write(() => {
    for (const { id, fact } of everythingToSave(copy.store))
      if (fact && hasPassage(target.store, id)) setApproved(copy.store, Number(fact.row.passage), false)
  })
  await mergeProject(target, copy)
  carryRecords(context, target, copy)
}

function carryRecords({ onNotice }: Context, target: Project, source: Project): void {
  mergeReads(target.access, source.access, true)
  for (const { folder, reader, readerName } of carryShares(target, source))
    onNotice(
      `This machine has shared ${folder} too, so the backup's share of it with ${readerName ?? reader} was left out. \`knos grants\` lists it while the chain has it.`,
    )
}

function moveIntoPlace(machine: Machine, staged: string): string {
  const named = join(knosHome(machine), basename(staged))
  const folder = existsSync(named) ? spareFolder(named.replace(/-[0-9a-f]{8}$/, ''), [newKey()]) : named
  renameSync(staged, folder)
  return folder
}

/** Makes one memory of a restored one and that of a clone which was here. Returns its folder. */
async function joinNeighbour(context: Admitted<'owner'>, here: Checkout, folder: string): Promise<string> {
  const { projects, onNotice } = context
  const restored = projects.project(folder)
  if (hasReaders(here)) {
    const isServed = listShares(restored.access).some((share) => share.state === 'active' && !isPaused(share))
    if (isServed || openOffers(restored).length > 0) {
      onNotice(`${here.repo.root} and ${folder} both have shares, so their memories stay apart.`)
      followRules(context, here.repo, folder)
      return folder
    }
    // Only one side of a join can keep its shares, so the paused ones cross over first.
    carryRecords(context, here, restored)
    restored.access.run('DELETE FROM shares')
  } else mergeShareChanges(restored.access, here.access)
  const merged = await joinMemories(projects, here, folder)
  for (const left of merged?.exemptionsLeft ?? [])
    onNotice(`In ${here.repo.root}, the exemption ${left} was left out, since it could undo a rule.`)
  const joined = projects.checkout(here.repo)
  settings.set(joined.access, JOINED_UP_TO, lastClone(joined.access))
  return joined.folder
}

/** Has a repo that may be of the same project follow a restored one's private rules, from now on. */
function followRules({ projects, onNotice }: Admitted<'owner'>, repo: Repo, folder: string): void {
  const checkout = projects.checkout(repo)
  if (addRelative(checkout, folder, 'fork'))
    onNotice(`${repo.root}: ${describeRelative({ path: folder, relation: 'fork' })}`)
  carryRules(checkout)
}
