import { writeMemory } from '../access/sorting'
import { SECOND_EDITION } from '../edition'
import type { Checkout } from '../project/project'
import type { Commit } from '../repo/commits'
import { readCommits } from '../repo/commits'
import { existingCommits } from '../repo/history-roots'
import { boundaryCommits, shallowStamp } from '../repo/shallow'
import { fetchedStamp } from '../repo/stamps'
import { listShares } from '../store/access/shares'
import { nameInClone } from '../store/memory/clone-store'
import type { StoredCommit } from '../store/memory/commits'
import {
  findCommit,
  ordinaryCommits,
  pathsOfCommit,
  refileCommit,
  setCommitEdition,
  setCommitState,
  shallowCommits,
} from '../store/memory/commits'
import { state } from '../store/memory/state'
import type { Writer } from '../store/memory/write-passages'
import { originIsPrivate } from '../store/memory/write-passages'
import { followRewrites } from './follow-content'

/** How many commits of a format-1 memory are compared with git at a time. */
const PAGE = 100

/** Rests each commit whose paths git could not tell, and now can, on those that it really touched. */
export async function refileDeepened(checkout: Checkout): Promise<void> {
  const { repo, store } = checkout
  const stamp = shallowStamp(repo) + fetchedStamp(repo)
  await refile(checkout, shallowCommits(store))
  state.set(store, nameInClone(store, 'shallow'), stamp)
}

/**
 * Finds the boundary commits that format 1 stored without saying so. Each rests on a whole tree, so they
 * are among the widest, unless the repo was small then; and then they were read first.
 */
export async function findOldBoundaries(checkout: Checkout): Promise<void> {
  const { store, access } = checkout
  for (const sha of boundaryCommits(checkout.repo)) {
    const origin = findCommit(store, sha)
    if (origin !== undefined) setCommitState(store, origin, 'shallow')
  }
  // Resting on every path hid it from most shares, and an upgrade must not show a share more than before.
  const shares = listShares(access).filter((share) => share.state !== 'revoked')
  const keepFromOldShares = (origin: number): void => {
    const isPrivate = originIsPrivate(store, origin)
    if (shares.some(({ folder, commits }) => isPrivate || (folder !== '.' && commits !== 'touching')))
      setCommitEdition(store, origin, SECOND_EDITION)
  }
  for (const first of ['widest', 'earliest'] as const) {
    const commits = ordinaryCommits(store, first)
    while ((await refile(checkout, commits.splice(0, PAGE), keepFromOldShares)) > 0);
  }
}

/** Compares commits with what git says now, and mends them. Returns how many had been misfiled. */
async function refile(
  checkout: Checkout,
  commits: readonly StoredCommit[],
  beforeMending?: (origin: number) => void,
): Promise<number> {
  const { repo, store } = checkout
  const bySha = new Map(commits.map((commit) => [commit.sha, commit]))
  const readable = await existingCommits(repo, [...bySha.keys()])
  const wasBoundary = boundaryCommits(repo)
  const read: Commit[] = []
  for await (const commit of readCommits(repo, readable)) if (!commit.lacksPaths) read.push(commit)
  for (const sha of [...wasBoundary, ...boundaryCommits(repo)]) bySha.delete(sha)

  const known = read.filter(({ sha }) => bySha.has(sha))
  let misfiled = 0
  const mend = (writer: Writer): void => {
    for (const { sha, paths } of known) {
      const { origin = 0, state: was } = bySha.get(sha) ?? {}
      bySha.delete(sha)
      if (!was && isSameSet(pathsOfCommit(store, origin), paths)) continue
      misfiled++
      beforeMending?.(origin)
      setCommitState(store, origin, null)
      refileCommit(writer, origin, paths)
    }
    // What git lacks cannot be checked now, and a later fetch may bring it back.
    for (const { origin, state: was } of bySha.values()) if (!was) setCommitState(store, origin, 'shallow')
  }
  writeMemory(
    checkout,
    mend,
    known.flatMap(({ renames }) => renames),
  )
  await followRewrites(checkout, new Set(known.map(({ sha }) => sha)))
  return misfiled
}

function isSameSet(some: readonly string[], others: readonly string[]): boolean {
  return new Set([...some, ...others]).size === some.length && new Set(others).size === some.length
}
