import { join } from 'node:path'
import { currentRules, ensureSorted, writeMemory } from '../access/sorting'
import { errorCode } from '../errors'
import { LIMITS } from '../limits'
import type { Checkout } from '../project/project'
import { headCommit } from '../repo/branches'
import type { FileVersion, Rename } from '../repo/commits'
import { readCommits, stagedRenames } from '../repo/commits'
import { readBlobs } from '../repo/files'
import type { Repo } from '../repo/find-repo'
import { existingCommits } from '../repo/history-roots'
import { lstatOf } from '../repo/stamps'
import { readPurgeMarks } from '../store/access/purged'
import { addFollowed, readRulesText } from '../store/access/rules'
import { nameInClone } from '../store/memory/clone-store'
import type { MarkedPath } from '../store/memory/marked'
import { cameAfter, markedPaths, storedTexts, unmarkedFiles } from '../store/memory/marked'
import { allNamesOf } from '../store/memory/renames'
import { state } from '../store/memory/state'
import type { Store } from '../store/memory/store'
import type { Copy, FileText } from '../text/copied-lines'
import { findCopies, lengthOf, tellingLines } from '../text/copied-lines'
import { decodeText } from '../text/decode'

/** How a tree is about to change. */
export type TreeChange = {
  /** The paths that it had, as last read or as committed. */
  before: ReadonlySet<string>
  after: ReadonlySet<string>
}

/** Less text than this may be shared by chance, unless one file came just as the other went. */
const LEAST_SHARED = 40
/** A line that turns up in more files than this at once comes from a template. */
const MOST_COPIES = 3
/** How many marked files a new file is compared with, besides those that have just gone. */
const MOST_SOURCES = 2000

/**
 * Returns a function that marks those of a tree's changed files that hold a marked file's content. Call
 * this before old versions are dropped, and the function in the write that stores the new ones.
 */
export async function prepareToFollow(
  checkout: Checkout,
  { before, after }: TreeChange,
): Promise<(changed: readonly string[]) => void> {
  // With no file new and none gone, there is nothing to compare.
  const hasSamePaths = before.size === after.size && [...after].every((path) => before.has(path))
  if (hasSamePaths || !currentRules(checkout).namesMarkedPath) return () => {}
  ensureSorted(checkout)
  const isGone = (path: string): boolean => before.has(path) && !after.has(path)
  const isNew = (path: string): boolean => !before.has(path)
  const marked = markedPaths(checkout.store)
  // In a tree's first read every file is new, and one that is like a marked file beside it is no copy of it.
  const others = [...after].some(isNew)
    ? marked.filter(({ path }) => !isGone(path) && (before.size > 0 || !after.has(path)))
    : []
  const sources = await lastTexts(checkout, [
    ...marked.filter(({ path }) => isGone(path)),
    ...others.slice(0, MOST_SOURCES),
  ])
  return (changed) =>
    markCopies(checkout, sources, changed, ({ from, to, lines }) => {
      if (isGone(from) && isNew(to)) return true
      const couldBeCopy = before.size > 0 ? isGone(from) || isNew(to) : cameAfter(checkout.store, to, from)
      return couldBeCopy && lengthOf(lines) >= LEAST_SHARED
    })
}

/** Looks through all that is stored for the content of marked files that have gone, as a new rule needs. */
export async function followEverything(checkout: Checkout): Promise<void> {
  const { repo, store, access } = checkout
  await followStaged(checkout)
  // Each file that is found is marked, and may itself have moved on.
  for (let rules = ''; rules !== readRulesText(access); ) {
    ensureSorted(checkout)
    rules = readRulesText(access)
    await followRewrites(checkout)
    // What has a later name has not gone.
    const gone = markedPaths(store).filter(
      ({ path }) => !lstatOf(join(repo.root, path)) && allNamesOf(store, path, 'later').length === 0,
    )
    markCopies(
      checkout,
      await lastTexts(checkout, gone.slice(0, MOST_SOURCES)),
      unmarkedFiles(store),
      ({ from, to, lines }) => lengthOf(lines) >= LEAST_SHARED && cameAfter(store, to, from),
    )
    if (rules === readRulesText(access)) state.set(store, nameInClone(store, 'followed under'), rules)
  }
}

/** Notes the renames that are staged. Only a marked path or purged text needs that, so without either git is spared. */
export async function followStaged(checkout: Checkout): Promise<void> {
  const { repo, access } = checkout
  const isNeeded = currentRules(checkout).namesMarkedPath || readPurgeMarks(access).size > 0
  const staged = isNeeded && (await headCommit(repo)) ? await stagedRenames(repo) : []
  if (staged.length > 0) writeMemory(checkout, () => {}, staged)
}

/** Marks the other name of a marked file that one commit moved and changed too much for git to call it a rename. */
export async function followRewrites(checkout: Checkout, among?: ReadonlySet<string>): Promise<void> {
  const { repo, store } = checkout
  // Until files are read nothing says which lines are common, and `followEverything` is still to come.
  if (among && unmarkedFiles(store).length === 0) return
  const { markedAs } = currentRules(checkout)
  const ends = new Set(markedPaths(store).flatMap(({ first, last }) => [first ?? [], last ?? []].flat()))
  const shas = await existingCommits(
    repo,
    [...ends].filter((sha) => among?.has(sha) ?? true),
  )
  const moves: Rename[] = []
  for await (const { removed, added } of readCommits(repo, shas)) {
    const hasPair = (some: FileVersion[], others: FileVersion[]): boolean =>
      some.some(({ path }) => markedAs(path)) && others.some(({ path }) => !markedAs(path))
    if (!hasPair(removed, added) && !hasPair(added, removed)) continue
    const [before, after] = [await readTexts(repo, removed), await readTexts(repo, added)]
    const isNews = ({ from, to }: Copy): boolean => !markedAs(from) !== !markedAs(to)
    moves.push(...tellingCopies(store, before, () => after, isNews))
  }
  if (moves.length > 0) writeMemory(checkout, () => {}, moves)
}

/** Returns what each marked file held when it was last seen: in the store, or else in its last commit. */
async function lastTexts({ repo, store }: Checkout, marked: readonly MarkedPath[]): Promise<FileText[]> {
  const stored = [
    ...storedTexts(
      store,
      marked.map(({ path }) => path),
    ),
  ]
  const have = new Set(stored.map(({ path }) => path))
  // git is asked a line at a time. The commit either changed the file, or deleted it.
  const inGit = marked
    .filter(({ path, last }) => last && !have.has(path) && !/[\n\r]/.test(path))
    .flatMap(({ path, last }) => [`${last}:`, `${last}^:`].map((commit) => ({ path, blob: commit + path })))
  return [...stored, ...(await readTexts(repo, inGit))]
}

async function readTexts(repo: Repo, files: readonly FileVersion[]): Promise<FileText[]> {
  const texts: FileText[] = []
  let next = 0
  try {
    for await (const content of readBlobs(
      repo,
      files.map(({ blob }) => blob),
      LIMITS.fileBytes,
    )) {
      const path = files[next++]?.path ?? ''
      const text = content && decodeText(content)
      if (text) texts.push({ path, text })
    }
  } catch (error) {
    // A partial clone lacks old contents, and what is not there cannot be compared.
    if (errorCode(error) !== 'git_failed') throw error
  }
  return texts
}

function markCopies(
  checkout: Checkout,
  sources: readonly FileText[],
  paths: readonly string[],
  accepts: (copy: Copy) => boolean,
): void {
  if (sources.length === 0) return
  const { store } = checkout
  const { markedAs } = currentRules(checkout)
  const unmarked = paths.filter((path) => !markedAs(path))
  for (const { from, to } of tellingCopies(store, sources, () => storedTexts(store, unmarked), accepts))
    addFollowed(checkout.access, to, markedAs(from) ?? from)
  ensureSorted(checkout)
}

/** Returns the copies that still are some without the lines that other files have too, such as a licence. */
function tellingCopies(
  store: Store,
  sources: readonly FileText[],
  targets: () => Iterable<FileText>,
  accepts: (copy: Copy) => boolean,
): Copy[] {
  const alike = findCopies(sources, targets()).filter(accepts)
  if (alike.length === 0) return []
  const holders = new Map<string, Set<string>>()
  for (const { to, lines } of alike)
    for (const line of lines) holders.set(line, (holders.get(line) ?? new Set()).add(to))
  const common = new Set([...holders].filter(([, paths]) => paths.size > MOST_COPIES).map(([line]) => line))
  // A suspect may be stored under a later name by now.
  const suspects = new Set(alike.flatMap(({ from, to }) => [from, to, ...allNamesOf(store, to, 'later')]))
  for (const { text } of storedTexts(
    store,
    unmarkedFiles(store).filter((path) => !suspects.has(path)),
  ))
    for (const line of tellingLines(text)) if (holders.has(line)) common.add(line)
  return findCopies(sources, targets(), common).filter(accepts)
}
