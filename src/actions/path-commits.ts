import { requireOwner } from '../access/admit'
import type { Context } from '../access/context'
import { localView } from '../access/view'
import { resultLimit } from '../limits'
import { type Reply, replyWith } from '../reply'
import { citeCommits, latestCommits } from '../search/history/commits'
import { checkoutToRead, refresh } from '../sources/refresh'
import { namesOf } from '../store/memory/renames'
import { parseMoment } from '../text/time'

export type PathCommitsParameters = {
  /** A file or folder, which may have gone. */
  path: string
  limit?: number | undefined
  since?: string | undefined
  asOf?: string | undefined
}

/** How far back a period is looked for. */
const WHOLE_HISTORY = 5000

/** Returns the commits that touched a path, under its earlier names too, newest first. */
export async function pathCommits(context: Context, parameters: PathCommitsParameters): Promise<Reply> {
  requireOwner(context, "list a path's commits")
  const { since, asOf } = parameters
  const limit = resultLimit(parameters.limit, 5)
  const now = context.machine.now()
  const from = since === undefined ? -Infinity : parseMoment(since, { now, edge: 'start' })
  const to = asOf === undefined ? undefined : parseMoment(asOf, { now, edge: 'end' })
  const checkout = await checkoutToRead(context)
  const isCurrent = await refresh(context, checkout)

  const { scope, pathMeant } = localView(context, checkout)
  const path = pathMeant(parameters.path)
  const names = [path, ...namesOf(scope, path, 'earlier')]
  const commits = latestCommits(scope, names, to === undefined ? limit : WHOLE_HISTORY)
    .filter(({ at }) => from <= at && at <= (to ?? Infinity))
    .slice(0, limit)
  return {
    ...replyWith(citeCommits(scope, commits, { asOf: to }), 'No commit in memory touched that path.'),
    ...(!isCurrent && { behind: true }),
  }
}
