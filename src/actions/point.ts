import { type Context, requireOwner } from '../access/context'
import { ownerScope } from '../access/scopes'
import { finishPurges } from '../project/finish-purges'
import { worktreeRoots } from '../repo/stamps'
import { LOCAL_SOURCES } from '../sources/catch-up'
import { readSources, workspaceToRead } from '../sources/refresh'
import { countSkipped, countVisible, type KindCounts } from '../store/memory/counts'
import { type HistoryStatus, historyStatus } from '../store/memory/histories'
import { dropWorktreesExcept } from '../store/memory/trees'
import { compactIndexes } from '../store/memory/word-index'
import { state } from '../store/settings'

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
  const workspace = await workspaceToRead(context)
  const { repo, memory, folder } = workspace
  if (state.get(memory.db, 'sessions') !== sessions) state.set(memory.db, 'sessions', sessions)

  let most = 0
  const onProgress: Context['onProgress'] = (progress) => {
    most = Math.max(most, progress.done)
    context.onProgress(progress)
  }
  await readSources({ ...context, onProgress }, workspace, LOCAL_SOURCES)
  memory.db.write(() => dropWorktreesExcept(memory.db, worktreeRoots(repo)))
  finishPurges(context, workspace)
  if (most >= COMPACT_AFTER) compactIndexes(memory.db)

  const scope = ownerScope(workspace)
  return {
    repo: repo.name,
    root: repo.root,
    folder,
    counts: countVisible(scope),
    skipped: countSkipped(scope),
    histories: historyStatus(scope),
  }
}
