import type { Context } from '../access/context'
import { currentRules } from '../access/sorting'
import { noteOrders } from '../facts/suggestions/note-orders'
import { statOf } from '../hosts/disk'
import type { Checkout } from '../project/project'
import { commitSource, wasRead, worktreeSource } from '../sources/catch-up'
import { readSources, refresh } from '../sources/refresh'
import type { ChangedFile } from '../sources/sessions/changed-files'
import { changedFiles } from '../sources/sessions/changed-files'
import { readsSessions } from '../sources/sessions/source'
import type { Source } from '../sources/source'

/** More changed histories than this is a backlog, as after an upgrade, and not the last few sessions. */
const BACKLOG = 20
const NEWEST = 8
const BRIEF_MS = 1500

/** Reads sessions as usual, but of a backlog only the newest: those are what a brief is about. */
const latestSessions: Source = {
  isBehind: readsSessions,
  async read(checkout, options): Promise<boolean> {
    const { changed } = await changedFiles(checkout, false)
    if (changed.length === 0) return true
    const { readSessions } = await import('../sources/sessions/read-sessions')
    return readSessions(checkout, changed.length > BACKLOG ? newestOf(changed) : changed, options)
  },
}

/**
 * Reads what a hook has time for. Commits and files are read only where they bear on privacy, since it is
 * they that show a marked file to have moved. Returns whether all such moves are now known.
 */
export async function catchUpForHook(context: Context, checkout: Checkout, budget: number): Promise<boolean> {
  const deadline = performance.now() + budget
  const read = (sources: readonly Source[]): Promise<boolean> =>
    readSources(context, checkout, sources, deadline - performance.now())
  let knowsMoves = !currentRules(checkout).namesMarkedPath
  try {
    knowsMoves ||= await read([commitSource, worktreeSource])
    if (knowsMoves) await read([latestSessions])
    await noteOrders(checkout, () => performance.now() > deadline)
  } catch {
    // Another process has the lock, or git has failed. What is stored still makes a brief.
  }
  return knowsMoves
}

/** Reads what a question would, and the latest sessions in any case. Returns as `catchUpForHook` does. */
export async function catchUpForBrief(context: Context, checkout: Checkout): Promise<boolean> {
  // A brief does not wait for a repo's first reading.
  if (wasRead(checkout)) await refresh(context, checkout)
  return catchUpForHook(context, checkout, BRIEF_MS)
}

/** Keeps their order, which has parents before forks. */
function newestOf(files: readonly ChangedFile[]): ChangedFile[] {
  const timed = files.map((each) => ({ each, at: statOf(each.file)?.mtimeMs ?? 0 }))
  const newest = new Set(
    timed
      .sort((a, b) => b.at - a.at)
      .slice(0, NEWEST)
      .map(({ each }) => each),
  )
  return files.filter((each) => newest.has(each))
}
