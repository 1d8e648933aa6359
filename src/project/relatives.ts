// Relatives are memories that may be of one project, and are kept apart until the owner joins them.

import { basename, dirname, join } from 'node:path'
import { quotePosix } from '../hosts/launch/quote'
import type { Repo } from '../repo/find-repo'
import { mergeRules } from '../store/access/merge-rules'
import { readRules } from '../store/access/rules'
import type { Database } from '../store/database'
import { latestExchangeAt } from '../store/memory/histories'
import { storeOn } from '../store/memory/store'
import { settings } from '../store/settings'
import { clonesIn, listProjectFolders, peek } from './folder'
import { commitsIn, historyOnRecord } from './history-on-record'
import { leaveNotice } from './notices'
import type { Project } from './project'
import { isCloneOf, type KnownClone, listKnownClones, locateClone } from './recognise'

/**
 * `clone`: the same project, which had a memory of its own already. `fork`: it shares history. `earlier`: it
 * had this path before. `split`: the owner parted the two.
 */
export type Relation = 'clone' | 'fork' | 'earlier' | 'split'

/** `carried` are those of its rules that were brought here. One that is then removed here stays removed. */
type Noted = { name: string; relation: Relation; carried?: string[] }

/** `path` is what `point --join` takes: its checkout or, if it has none now, its memory's folder. */
export type Relative = { path: string; relation: Relation }

const notedIn = ({ access }: Project): Noted[] => settings.get<Noted[]>(access, 'relatives') ?? []

/** Looks through this machine's other memories for those that a repo is related to. */
export function findRelatives(project: Project, repo: Repo, number: number): void {
  const others = listKnownClones(project.machine)
    .filter(({ folder }) => folder !== project.folder)
    .map((clone) => ({ clone, shas: Object.values(historyOnRecord(clone.folder, clone, repo)).flat() }))
  const ours = commitsIn(
    repo,
    others.flatMap(({ shas }) => shas),
  )
  const relationTo = (clone: KnownClone, shas: readonly string[]): Relation | undefined => {
    if (isCloneOf(repo, clone)) return 'clone'
    if (clone.commonDir === repo.commonDir) return 'earlier'
    return shas.some((sha) => ours.has(sha)) ? 'fork' : undefined
  }
  for (const { clone, shas } of others) {
    const relation = relationTo(clone, shas)
    if (relation && addRelative(project, clone.folder, relation))
      leaveNotice(project.access, number, describeRelative({ path: pathOf(project, clone.folder), relation }))
  }
}

/** Returns whether the relative is new. */
export function addRelative(project: Project, folder: string, relation: Relation): boolean {
  return project.access.write(() => {
    const noted = notedIn(project)
    const isNew = noted.every(({ name }) => name !== basename(folder))
    if (isNew) settings.set(project.access, 'relatives', [...noted, { name: basename(folder), relation }])
    return isNew
  })
}

/** Copies in what has been marked in each relative. A repo that only had the path before gives its rules once. */
export function carryRules(project: Project): void {
  const { access, folder } = project
  for (const { name, relation, carried } of notedIn(project)) {
    const theirs =
      relation === 'earlier' && carried
        ? undefined
        : peek(join(dirname(folder), name, 'access.db'), readRules)
    if (!theirs) continue
    const patterns = theirs.patterns.filter(
      (rule) => !carried || !(rule.startsWith('!') || carried.includes(rule)),
    )
    const known = new Set(readRules(access).followed.map(String))
    const followed = theirs.followed.filter((pair) => !known.has(String(pair)))
    if (carried && patterns.length + followed.length === 0) continue
    access.write(() => {
      mergeRules(access, { patterns, followed })
      const withThese = (each: Noted): Noted =>
        each.name === name ? { ...each, carried: [...(each.carried ?? []), ...patterns] } : each
      settings.set(access, 'relatives', notedIn(project).map(withThese))
    })
  }
}

/** Once a memory is joined into another, gives that its relatives, and has all that followed its rules follow the other's. */
export function passOnRelatives(source: Project, target: Project): void {
  const [gone, heir] = [basename(source.folder), basename(target.folder)]
  const rename = (access: Database, own: string, more: readonly Noted[]): void =>
    access.write(() => {
      const noted = [...(settings.get<Noted[]>(access, 'relatives') ?? []), ...more]
        .map((each) => (each.name === gone ? { ...each, name: heir } : each))
        .filter(({ name }, at, all) => name !== own && all.findIndex((each) => each.name === name) === at)
      settings.set(access, 'relatives', noted)
    })
  for (const { folder } of listProjectFolders(target.machine))
    peek(join(folder, 'access.db'), (access) =>
      rename(access, basename(folder), folder === target.folder ? notedIn(source) : []),
    )
}

/** Returns the relatives that still have a memory. */
export function listRelatives(project: Project): Relative[] {
  return notedIn(project)
    .map(({ name, relation }) => ({ folder: join(dirname(project.folder), name), relation }))
    .filter(({ folder }) => clonesIn(folder).length > 0)
    .map(({ folder, relation }) => ({ path: pathOf(project, folder), relation }))
}

/** Returns how a relative stands to this repo, and the command that joins them. */
export function describeRelative({ path, relation }: Relative): string {
  const how = {
    clone: `${path} is a clone of this project, with a memory of its own.`,
    fork: `This repo shares history with ${path} but may be another project, so their memories are apart.`,
    earlier: `Another repo was at this path before. Its facts, sessions and shares are kept apart, in ${path}.`,
    split: `This memory was split from that of ${path}.`,
  }[relation]
  return `${how} Its private rules hold here too. To make them one: ${joinCommand(path)}`
}

export function joinCommand(path: string): string {
  return `knos point --join ${quotePosix(path)}`
}

/** Returns when the last exchange in the memory at a folder began, or 0. */
export function lastSessionAt(folder: string): number {
  return peek(join(folder, 'memory.db'), (database) => latestExchangeAt(storeOn(database))) ?? 0
}

function pathOf({ machine }: Project, folder: string): string {
  return (
    clonesIn(folder)
      .map((clone) => locateClone(machine, folder, clone))
      .find(Boolean)?.root ?? folder
  )
}
