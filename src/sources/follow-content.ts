import { join } from 'node:path'
import { currentRules, ensureSorted } from '../access/sorting'
import { errorCode } from '../errors'
import { LIMITS } from '../limits'
import type { Checkout } from '../project/project'
import type { FileVersion, Rename } from '../repo/commits'
import { readCommits } from '../repo/commits'
import { readBlobs } from '../repo/files'
import type { Repo } from '../repo/find-repo'
import { existingCommits } from '../repo/history-roots'
import { lstatOf } from '../repo/stamps'
import { addFollowed, readRulesText } from '../store/access/rules'
import type { MarkedPath } from '../store/memory/marked'
import { cameAfter, markedPaths, storedTexts, unmarkedFiles } from '../store/memory/marked'
import { state } from '../store/memory/state'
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
  if (!currentRules(checkout).namesMarkedPath) return () => {}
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
  // Each file that is found is marked, and may itself have moved on.
  for (let rules = ''; rules !== readRulesText(access); ) {
    ensureSorted(checkout)
    rules = readRulesText(access)
    await followRewrites(checkout)
    const gone = markedPaths(store).filter(({ path }) => !lstatOf(join(repo.root, path)))
    markCopies(
      checkout,
      await lastTexts(checkout, gone.slice(0, MOST_SOURCES)),
      unmarkedFiles(store),
      ({ from, to, lines }) => lengthOf(lines) >= LEAST_SHARED && cameAfter(store, to, from),
    )
    if (rules === readRulesText(access)) state.set(store, 'followed under', rules)
  }
}

/** Marks the other name of a marked file that one commit moved and changed too much for git to call it a rename. */
export async function followRewrites(checkout: Checkout, among?: ReadonlySet<string>): Promise<void> {
  const { repo, store } = checkout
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
    const copies = findCopies(await readTexts(repo, removed), await readTexts(repo, added))
    moves.push(
      ...copies.flatMap(({ from, to }) => [
        { from, to },
        { from: to, to: from },
      ]),
    )
  }
  markMoves(checkout, moves)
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
  const alike = findCopies(
    sources,
    storedTexts(
      store,
      paths.filter((path) => !markedAs(path)),
    ),
  ).filter(accepts)
  if (alike.length === 0) return
  // What other files say too, such as a licence, is no sign of a copy.
  const suspects = new Set(alike.map(({ to }) => to))
  const shared = new Set(alike.flatMap(({ lines }) => lines))
  const common = new Set<string>()
  for (const { text } of storedTexts(
    store,
    unmarkedFiles(store).filter((path) => !suspects.has(path)),
  ))
    for (const line of tellingLines(text)) if (shared.has(line)) common.add(line)
  markMoves(checkout, findCopies(sources, storedTexts(store, suspects), common).filter(accepts))
}

function markMoves(checkout: Checkout, moves: readonly Rename[]): void {
  const { markedAs } = currentRules(checkout)
  for (const { from, to } of moves) {
    const marked = markedAs(from)
    if (marked && !markedAs(to)) addFollowed(checkout.access, to, marked)
  }
  ensureSorted(checkout)
}
