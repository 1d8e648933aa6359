import { admit, LOCAL_CALLERS } from '../access/admit'
import type { Context } from '../access/context'
import { localView } from '../access/view'
import { recapAll } from '../brief/recap'
import type { SessionSummary } from '../brief/session-summary'
import { summarise } from '../brief/session-summary'
import { resultLimit } from '../limits'
import { checkoutToRead, refresh } from '../sources/refresh'
import { recentSessions } from '../store/memory/read-sessions'
import { parseMoment } from '../text/time'

export type SessionsParameters = {
  /** How many at most; 20 by default. */
  limit?: number | undefined
  /** Only those that were on this branch. */
  branch?: string | undefined
  /** A date, or a span such as "7d". */
  since?: string | undefined
}

export type SessionsResult = { sessions: SessionSummary[] }

/** Returns the repo's agent sessions, the latest first, each with what it was asked and how it ended. */
export async function sessions(
  context: Context,
  { limit, branch, since }: SessionsParameters = {},
): Promise<SessionsResult> {
  admit(context, LOCAL_CALLERS, 'list sessions')
  const count = resultLimit(limit, 20)
  const filter = {
    since:
      since === undefined ? undefined : parseMoment(since, { now: context.machine.now(), edge: 'start' }),
  }
  const checkout = await checkoutToRead(context)
  await refresh(context, checkout)
  const { scope } = localView(context, checkout)
  const ids =
    branch !== undefined && scope.namesMarkedPath?.(branch)
      ? []
      : recentSessions(scope, { count, branch, filter })
  return { sessions: recapAll(scope, ids).map((each) => summarise(scope, each)) }
}
