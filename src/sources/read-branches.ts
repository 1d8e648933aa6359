import { writeMemory } from '../access/sorting'
import { errorCode } from '../errors'
import type { Checkout } from '../project/project'
import { defaultBranch, headCommit, listBranches, listUnmerged } from '../repo/branches'
import { findSquash, lastTipOf, type Squash } from '../repo/squashes'
import { addSquashed, setUnmerged } from '../store/memory/branches'
import { nameInClone } from '../store/memory/clone-store'
import { findCommit } from '../store/memory/commits'
import { state } from '../store/memory/state'
import { ensureTree } from '../store/memory/trees'
import { addCommit } from '../store/memory/write-messages'
import { DAY } from '../text/time'
import { historyRefs } from './freshness'
import { draftCommits } from './read-history'

type Deleted = { branch: string; tip: string; at: number }

/** The branches at the last look, and those that were deleted lately and whose squash has not shown yet. */
type Seen = { tips: [branch: string, tip: string][]; main: string | undefined; waiting: Deleted[] }

/** A branch is often deleted before its squash is pulled. Each one that waits costs a little at every pull. */
const WAITING = { most: 10, ms: 14 * DAY }

/** Notes which commits this worktree's branch lacks, and keeps those of a branch that was squashed. Call it once history is read. */
export async function readBranches(checkout: Checkout): Promise<boolean> {
  const { repo, store } = checkout
  const refs = historyRefs(checkout)
  const [branches, main] = await Promise.all([listBranches(repo), defaultBranch(repo).catch(() => '')])
  await keepSquashed(checkout, branches, branches.get(main))
  const mainFirst = new Map([...branches].sort(([a], [b]) => Number(b === main) - Number(a === main)))
  const unmerged = await listUnmerged(repo, mainFirst)
  store.write(() => {
    setUnmerged(store, ensureTree(store, `worktree:${repo.root}`), unmerged)
    state.set(store, `branches:${repo.root}`, refs ?? null)
  })
  return true
}

async function keepSquashed(
  checkout: Checkout,
  branches: Map<string, string>,
  main: string | undefined,
): Promise<void> {
  const { repo, store, machine } = checkout
  const name = nameInClone(store, 'branches seen')
  const seen = state.get<Seen>(store, name)
  const now = machine.now()
  const deleted: Deleted[] = []
  for (const [branch, seenAt] of seen?.tips ?? []) {
    const tip = branches.has(branch) ? undefined : await lastTipOf(repo, branch, seenAt)
    if (tip) deleted.push({ branch, tip, at: now })
  }
  const earlier = (seen?.waiting ?? []).filter(({ at }) => now - at < WAITING.ms)
  const waiting = seen?.main === main ? earlier : []
  for (const each of seen?.main === main ? deleted : [...earlier, ...deleted]) {
    const found = await squashOf(checkout, each.tip, main)
    if (!found) waiting.push(each)
    else if (found !== 'merged') await keep(checkout, each.branch, found)
  }
  state.set(store, name, { tips: [...branches], main, waiting: waiting.slice(-WAITING.most) } satisfies Seen)
}

async function squashOf(
  { repo }: Checkout,
  tip: string,
  main: string | undefined,
): ReturnType<typeof findSquash> {
  for (const target of new Set([main, await headCommit(repo)])) {
    const found =
      target &&
      (await findSquash(repo, tip, target).catch((error: unknown) => {
        // git has collected the branch's commits, or a partial clone lacks their contents.
        if (errorCode(error) !== 'git_failed') throw error
      }))
    if (found) return found
  }
  return undefined
}

async function keep(checkout: Checkout, branch: string, { commits, squash }: Squash): Promise<void> {
  const { store } = checkout
  const unread = commits.filter((sha) => findCommit(store, sha) === undefined)
  for await (const commit of draftCommits(checkout, unread))
    writeMemory(checkout, (writer) => addCommit(writer, { ...commit, isBoundary: false }), commit.renames)
  store.write(() => {
    for (const sha of commits) addSquashed(store, sha, squash, branch)
    // One of them may be private, and that is not kept.
    state.set(store, nameInClone(store, 'erased under'), null)
  })
}
