import type { Context } from '../access/context'
import { currentRules } from '../access/sorting'
import { noteOrders } from '../facts/suggestions/note-orders'
import { statOf } from '../hosts/disk'
import type { Checkout } from '../project/project'
import { commitSource, worktreeSource } from '../sources/catch-up'
import { readSources } from '../sources/refresh'
import type { ChangedFile } from '../sources/sessions/changed-files'
import { changedFiles } from '../sources/sessions/changed-files'
import { readsSessions } from '../sources/sessions/source'
import type { Source } from '../sources/source'
import { latestHistoryStamps } from '../store/memory/histories'

/** How long each may spend. A host waits five seconds at a start, and some only one at an end. */
const BUDGETS = { start: 1000, end: 500, asked: 1500 }
/** A start looks only at new transcripts and this many of the latest. An older one is seen when it ends. */
const GLANCE = 20
/** More changed histories than this is a backlog, as after an upgrade, of which only the newest are read. */
const BACKLOG = 20
const NEWEST = 8

export type CaughtUp = {
  /** Whether every move of a marked path is known. */
  knowsMoves: boolean
  /** Whether the latest sessions may still be unread. */
  isBehind: boolean
}

/**
 * Reads what the next brief needs, as far as there is time. Commits and files are read only where a path
 * is marked, since they show whether it has moved.
 */
export async function catchUpForBrief(
  context: Context,
  checkout: Checkout,
  occasion: keyof typeof BUDGETS,
): Promise<CaughtUp> {
  const deadline = performance.now() + BUDGETS[occasion]
  const read = (sources: readonly Source[]): Promise<boolean> =>
    readSources(context, checkout, sources, deadline - performance.now())
  let knowsMoves = !currentRules(checkout).namesMarkedPath
  let isRead = false
  try {
    knowsMoves ||= await read([commitSource, worktreeSource])
    isRead = knowsMoves && (await read([latestSessions(occasion !== 'end')]))
    await noteOrders(checkout, () => performance.now() > deadline)
  } catch {
    // Another process has the lock, or git has failed. What is stored still makes a brief.
  }
  return { knowsMoves, isBehind: !isRead }
}

function latestSessions(atAGlance: boolean): Source {
  return {
    isBehind: readsSessions,
    async read(checkout, options): Promise<boolean> {
      const stamps = atAGlance ? latestHistoryStamps(checkout.store, GLANCE) : undefined
      const { changed } = await changedFiles(checkout, false, stamps)
      if (changed.length === 0) return true
      const { readSessions } = await import('../sources/sessions/read-sessions')
      return readSessions(checkout, changed.length > BACKLOG ? newestOf(changed) : changed, options)
    },
  }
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
