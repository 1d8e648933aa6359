import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Machine } from '../machine'
import { folderAddress, readOrigin } from '../repo/config'
import { locateRepo, type Repo } from '../repo/find-repo'
import { shallowStamp } from '../repo/shallow'
import type { Clone } from './clones'
import { listProjectFolders } from './folder'
import { commitsIn, historyOnRecord } from './history-on-record'
import { folderNamedFor, readLink } from './links'
import { hasSurestSign, shortHash, signsOf } from './signs'

/** The folder of a repo's memory, which may not exist yet. There is no `clone` if the repo is a further one. */
export type Recognised = { folder: string; clone?: number | undefined; isLinked?: true }

/** A clone of any project on this machine. */
export type KnownClone = Clone & { folder: string }

/** Returns the memory that a repo uses or would use. It writes nothing, and a repo that was seen before costs no process. */
export function findMemory(machine: Machine, repo: Repo): Recognised {
  const link = readLink(machine, repo)
  return link && hasSurestSign(repo, link.signs) ? { ...link, isLinked: true } : recognise(machine, repo)
}

/** The same from the projects' own records, for a repo that has no link. */
export function recognise(machine: Machine, repo: Repo): Recognised {
  const named = folderNamedFor(machine, repo)
  const known = listKnownClones(machine)
  const isTaken = known.some(({ folder }) => folder === named)
  // Its access.db is damaged, or another process is just making it.
  if (!isTaken && existsSync(named)) return { folder: named, clone: 0 }

  const signs = signsOf(repo)
  const isHere = ({ commonDir }: Clone): boolean => commonDir === repo.commonDir
  const itself =
    known.find((clone) => isHere(clone) && hasSurestSign(repo, clone.signs)) ??
    onlyOne(
      known.filter(
        (clone) => clone.signs.length > 0 && hasSurestSign(repo, clone.signs) && !isStillThere(clone),
      ),
    ) ??
    known.find((clone) => isHere(clone) && takesPlaceOf(repo, clone)) ??
    onlyOne(
      known.filter(
        (clone) => !existsSync(clone.commonDir) && clone.signs.some((sign) => signs.includes(sign)),
      ),
    )
  if (itself) return { folder: itself.folder, clone: itself.number }

  const [sibling] = known.filter((clone) => isCloneOf(repo, clone)).sort((a, b) => lastUse(b) - lastUse(a))
  return sibling
    ? { folder: sibling.folder }
    : { folder: isTaken ? spareFolder(named, signs) : named, clone: 0 }
}

/** Returns a folder for a memory whose usual name is taken. */
export function spareFolder(named: string, distinctions: readonly string[]): string {
  return `${named}-${shortHash(distinctions.join()).slice(0, 8)}`
}

export function listKnownClones(machine: Machine): KnownClone[] {
  return listProjectFolders(machine).flatMap(({ folder, clones }) =>
    clones.map((clone) => ({ ...clone, folder })),
  )
}

/** Returns a worktree of one of a project's clones, unless it is gone or another repo has taken its place. */
export function locateClone(machine: Machine, folder: string, clone: Clone): Repo | undefined {
  const repo = clone.roots
    .map((root) => locateRepo(machine, root))
    .find((found) => found?.commonDir === clone.commonDir)
  if (!repo || hasSurestSign(repo, clone.signs)) return repo
  const found = findMemory(machine, repo)
  return found.folder === folder && found.clone === clone.number ? repo : undefined
}

/** Returns whether a repo and a known clone have one origin, or one was cloned from the other, and their histories agree. */
export function isCloneOf(repo: Repo, clone: KnownClone): boolean {
  const [ours, theirs] = [readOrigin(repo), originNow(clone)]
  const isOneProject =
    (ours !== '' && ours === theirs) ||
    (isStillThere(clone) &&
      (ours === folderAddress(clone.commonDir) || theirs === folderAddress(repo.commonDir)))
  if (!isOneProject) return false
  const { first, tips } = historyOnRecord(clone.folder, clone, repo)
  // A shallow clone may have none of them.
  return first.length === 0 || shallowStamp(repo) !== '' || commitsIn(repo, [...first, ...tips]).size > 0
}

/** Returns whether a new `.git` folder, at the path where a clone was, holds the same project. */
function takesPlaceOf(repo: Repo, clone: KnownClone): boolean {
  if (clone.origin && readOrigin(repo)) return isCloneOf(repo, clone)
  const { first, tips } = historyOnRecord(clone.folder, clone, repo)
  if (first.length === 0) return true
  // Format 1 recorded no origin, so there a fork cannot be told from a fresh clone.
  if (clone.origin === undefined)
    return shallowStamp(repo) !== '' || commitsIn(repo, [...first, ...tips]).size > 0
  // Another copy of a template has the first commit too.
  return commitsIn(repo, tips.length > 0 ? tips : first).size > 0
}

function isStillThere(clone: Clone): boolean {
  return existsSync(clone.commonDir) && hasSurestSign(clone, clone.signs)
}

function originNow(clone: Clone): string | undefined {
  return isStillThere(clone) ? readOrigin(clone) : clone.origin
}

function lastUse({ folder }: KnownClone): number {
  return statSync(join(folder, 'memory.db'), { throwIfNoEntry: false })?.mtimeMs ?? 0
}

function onlyOne<Item>(items: readonly Item[]): Item | undefined {
  return items.length === 1 ? items[0] : undefined
}
