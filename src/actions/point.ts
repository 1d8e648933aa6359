import { requireOwner } from '../access/admit'
import type { Context } from '../access/context'
import { ownerScope } from '../access/scopes'
import { vanishedRules } from '../access/vanished'
import { noteOrders } from '../facts/suggestions/note-orders'
import { finishPurges } from '../project/finish-purges'
import { worktreeRoots } from '../repo/stamps'
import { LOCAL_SOURCES } from '../sources/catch-up'
import { eraseGone } from '../sources/erase-gone'
import { checkoutToRead, ensureJudged, readSources } from '../sources/refresh'
import { countSkipped, countVisible, type KindCounts } from '../store/memory/counts'
import { type HistoryStatus, historyStatus } from '../store/memory/histories'
import { state } from '../store/memory/state'
import { dropWorktreesExcept } from '../store/memory/trees'
import { compactIndexes } from '../store/memory/word-index'

export type PointParameters = {
  /** Whether to read agent histories, now and when catching up later; true by default. */
  sessions?: boolean | undefined
}

export type PointResult = {
  repo: string
  root: string
  /** Where the memory is kept. */
  folder: string
  /** What the memory holds now, by kind. */
  counts: KindCounts
  /** How many files were not read, by reason. */
  skipped: Record<string, number>
  /** Private rules whose files have all gone, to no place that knos could follow. */
  vanished: string[]
  /** What each agent host's history has given. */
  histories: HistoryStatus[]
}

/** After this many new items the index is merged, which makes every later search quicker. */
const COMPACT_AFTER = 1000

/** Reads everything new in the repo, and returns what its memory now holds. */
export async function point(
  context: Context,
  { sessions = true }: PointParameters = {},
): Promise<PointResult> {
  requireOwner(context, 'point knos at a repo')
  const checkout = await checkoutToRead(context)
  const { repo, store, folder } = checkout
  if (state.get(store, 'sessions') !== sessions) state.set(store, 'sessions', sessions)

  let most = 0
  const onProgress: Context['onProgress'] = (progress) => {
    most = Math.max(most, progress.done)
    context.onProgress(progress)
  }
  await ensureJudged({ ...context, onProgress }, checkout)
  await readSources({ ...context, onProgress }, checkout, LOCAL_SOURCES)
  await noteOrders(checkout)
  store.write(() => dropWorktreesExcept(store, worktreeRoots(repo)))
  await eraseGone(checkout)
  finishPurges(context.projects, checkout)
  if (most >= COMPACT_AFTER) compactIndexes(store)

  const scope = ownerScope(checkout)
  return {
    repo: repo.name,
    root: repo.root,
    folder,
    counts: countVisible(scope),
    skipped: countSkipped(scope),
    vanished: vanishedRules(checkout),
    histories: historyStatus(scope),
  }
}
