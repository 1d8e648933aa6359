import type { Checkout } from '../project/project'
import { shallowStamp } from '../repo/shallow'
import { fetchedStamp } from '../repo/stamps'
import { readRulesText } from '../store/access/rules'
import { nameInClone } from '../store/memory/clone-store'
import { state } from '../store/memory/state'
import { treeUntil } from '../store/memory/tree-names'
import { departed, dropDeparted } from './departed'
import { historyRefs, refsMoved, worktreeChanged } from './freshness'
import { sessionSource } from './sessions/source'
import type { ReadOptions, Source } from './source'

// The readers load only when there is something to read: most questions find nothing new.
export const commitSource: Source = {
  isBehind: (checkout) => refsMoved(checkout, 'history'),
  read: async (checkout, options) => (await import('./read-history')).readHistory(checkout, options),
}

const branchesSource: Source = {
  isBehind: (checkout) =>
    state.get(checkout.store, `branches:${checkout.repo.root}`) !== historyRefs(checkout),
  read: async (checkout) => (await import('./read-branches')).readBranches(checkout),
}

export const worktreeSource: Source = {
  isBehind: worktreeChanged,
  read: async (checkout, options) => (await import('./read-worktree')).readWorktree(checkout, options),
}

/** Commits that were stored under the wrong paths: at a shallow clone's cut, without their trees, or by format 1. */
const misfiledSource: Source = {
  isBehind: ({ store, repo }) =>
    state.get(store, 'unchecked') === true ||
    (state.get(store, nameInClone(store, 'shallow')) ?? '') !== shallowStamp(repo) + fetchedStamp(repo),
  async read(checkout): Promise<boolean> {
    if (state.get(checkout.store, 'unchecked'))
      await (await import('./check-format-1')).checkFormat1(checkout)
    await (await import('./refile-commits')).refileDeepened(checkout)
    return true
  },
}

/** What a new rule means for what is stored: where marked content went, and which lost text is now private. */
const underNewRules = (name: string, work: (checkout: Checkout) => Promise<void>): Source => ({
  isBehind: ({ store, access }) => state.get(store, nameInClone(store, name)) !== readRulesText(access),
  read: (checkout) => work(checkout).then(() => true),
})

export const followedSource: Source = underNewRules('followed under', async (checkout) =>
  (await import('./follow-content')).followEverything(checkout),
)

export const erasedSource: Source = underNewRules('erased under', async (checkout) =>
  (await import('./erase-gone')).eraseGone(checkout),
)

/** Worktrees and clones that are gone. It comes after the worktree, so that one which only moved is not read again. */
const departedSource: Source = {
  isBehind: (checkout) => Object.values(departed(checkout)).some(({ length }) => length > 0),
  async read(checkout): Promise<boolean> {
    dropDeparted(checkout)
    return true
  },
}

/** Returns the source of a shared branch's commits and committed files. */
export function branchSource(branch: string): Source {
  return {
    isBehind: (checkout) => refsMoved(checkout, `branch:${branch}`),
    read: async (checkout, options) => (await import('./read-branch')).readBranch(checkout, branch, options),
  }
}

/** Returns the source of a branch's commits up to one of them, which are the past of a folder that was moved. */
export function pastSource(branch: string, commit: string): Source {
  return {
    isBehind: (checkout) => refsMoved(checkout, treeUntil(branch, commit)),
    read: async (checkout, options) =>
      (await import('./read-past')).readPast(checkout, branch, commit, options),
  }
}

/** Commits come first: their renames say which files are private, and they are searchable soonest. */
export const LOCAL_SOURCES: readonly Source[] = [
  misfiledSource,
  commitSource,
  branchesSource,
  worktreeSource,
  followedSource,
  departedSource,
  erasedSource,
  sessionSource,
]

/** Returns whether the worktree was ever read to its end. Until then a question waits for all of it. */
export function wasRead({ store, repo }: Checkout): boolean {
  return state.get(store, `read:${repo.root}`) === true
}

/** Reads what is new in each source, in order. Returns false if it ran out of time first. */
export async function catchUp(
  checkout: Checkout,
  sources: readonly Source[],
  options: ReadOptions,
): Promise<boolean> {
  for (const source of sources)
    if (source.isBehind(checkout) && !(await source.read(checkout, options))) return false
  return true
}
