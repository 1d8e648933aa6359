import { resolve } from 'node:path'
import type { Admitted } from '../access/admit'
import { requireOwner } from '../access/admit'
import type { Context } from '../access/context'
import { ownerScope } from '../access/scopes'
import { vanishedRules } from '../access/vanished'
import type { Merged } from '../clones/merge-project'
import { KnosError } from '../errors'
import { noteOrders } from '../facts/suggestions/note-orders'
import { finishPurges } from '../project/finish-purges'
import { takeNotices } from '../project/notices'
import { livingClones } from '../project/other-clones'
import type { Checkout } from '../project/project'
import type { Relative } from '../project/relatives'
import { listRelatives } from '../project/relatives'
import { LOCAL_SOURCES } from '../sources/catch-up'
import { eraseGone } from '../sources/erase-gone'
import { checkoutToRead, ensureJudged, readSources } from '../sources/refresh'
import { countSkipped, countVisible, type KindCounts } from '../store/memory/counts'
import type { Gaps } from '../store/memory/gaps'
import { gapsIn } from '../store/memory/gaps'
import { type HistoryStatus, historyStatus } from '../store/memory/histories'
import { state } from '../store/memory/state'
import { compactIndexes } from '../store/memory/word-index'

export type PointParameters = {
  /** Whether to read agent histories, now and when catching up later; true by default. */
  sessions?: boolean | undefined
  /** First makes one memory of this repo's and another: a checkout, the path that one had, or a memory's folder. */
  join?: string | undefined
  /** First gives this clone a memory of its own, with the facts and sessions that came through it. */
  split?: boolean | undefined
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
  /** What a sparse checkout or a partial clone does not have. */
  gaps: Gaps
  /** Private rules whose files have all gone, to no place that knos could follow. */
  vanished: string[]
  /** What each agent host's history has given. */
  histories: HistoryStatus[]
  /** The other clones that use this memory. */
  clones: string[]
  /** Other memories that may be of the same project. */
  relatives: Relative[]
  /** What `join` or `split` moved. It is absent if there was nothing to do. */
  moved?: Merged
}

/** After this many new items the index is merged, which makes every later search quicker. */
const COMPACT_AFTER = 1000

/** Reads everything new in the repo, and returns what its memory now holds. */
export async function point(
  context: Context,
  { sessions = true, ...regrouping }: PointParameters = {},
): Promise<PointResult> {
  requireOwner(context, 'point knos at a repo')
  const moved = await regroup(context, await checkoutToRead(context), regrouping)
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
  await eraseGone(checkout)
  finishPurges(context.projects, checkout)
  if (most >= COMPACT_AFTER) compactIndexes(store)

  // The result says all that they would.
  takeNotices(checkout)
  const scope = ownerScope(checkout)
  return {
    repo: repo.name,
    root: repo.root,
    folder,
    counts: countVisible(scope),
    skipped: countSkipped(scope),
    gaps: gapsIn(scope),
    vanished: vanishedRules(checkout),
    histories: historyStatus(scope),
    clones: [...livingClones(checkout).values()].filter((other) => other !== repo).map(({ root }) => root),
    relatives: listRelatives(checkout),
    ...(moved && { moved }),
  }
}

async function regroup(
  { projects, cwd }: Admitted<'owner'>,
  checkout: Checkout,
  { join, split }: Pick<PointParameters, 'join' | 'split'>,
): Promise<Merged | undefined> {
  if (join !== undefined && split)
    throw new KnosError('bad_option', 'A memory cannot be joined and split at once.', {
      hint: 'Give one of them.',
    })
  if (split) return (await import('../clones/split')).splitMemory(projects, checkout)
  if (join === undefined) return undefined
  if (!join.trim())
    throw new KnosError('empty', 'No memory was named to join.', { hint: 'Name another checkout.' })
  return (await import('../clones/join')).joinMemories(projects, checkout, resolve(cwd, join))
}
