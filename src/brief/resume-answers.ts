import type { Context } from '../access/context'
import type { View } from '../access/view'
import type { Reply } from '../reply'
import { findRepo } from '../repo/find-repo'
import { toAnswer } from '../search/answer'
import { findPeriod } from '../search/period'
import { searchAnswers } from '../search/search'
import { bestWindow } from '../search/window'
import type { Passage } from '../store/memory/passage'
import { recentSessions } from '../store/memory/read-sessions'
import type { Scope } from '../store/memory/scope'
import { stemsOf } from '../text/words'
import type { Recap } from './recap'
import { recapAll } from './recap'
import { summarise } from './session-summary'
import { stopLines, unfinishedLine } from './stop-lines'
import { whereStopped } from './where-stopped'
import type { Worktree } from './worktree'
import { lookAtWorktree } from './worktree'

export type Resume = {
  /** What the question says besides asking where work stopped: perhaps a time, or a topic. */
  rest: string
  limit: number
  now: number
}

const MOST_SESSIONS = 20
const FILLER = new Set(
  stemsOf(
    'ok okay so hey hi remind tell last time session work branch repo project now left pick continue resume let lets exactly',
  ),
)

/** Returns what answers "where did we leave off?" from a view. That gives undefined if a plain search must. */
export async function prepareResume(
  { machine, cwd }: Context,
  resume: Resume,
): Promise<(view: View) => Reply | undefined> {
  const worktree = await lookAtWorktree(findRepo(machine, cwd))
  return ({ scope }) => resumeReply(scope, worktree, resume)
}

function resumeReply(scope: Scope, worktree: Worktree, { rest, limit, now }: Resume): Reply | undefined {
  if (scope.reader === 'teammate') return undefined
  const { period, rest: topic } = findPeriod(rest, now)
  const filter = { since: period?.from, asOf: period && period.to < now ? period.to : undefined }
  const reply = (passages: readonly Passage[], message?: string): Reply | undefined => {
    const answers = passages
      .slice(0, limit)
      .map((each) => toAnswer(scope, each, bestWindow(each.text, new Map())))
    return answers.length > 0
      ? { status: 'answered', answers, held: [], ...(message && { message }) }
      : undefined
  }

  if (stemsOf(topic).some((stem) => !FILLER.has(stem))) {
    const hits = searchAnswers([scope], {
      question: topic,
      limit: 5,
      now,
      filter: { ...filter, kinds: ['session'] },
    })
    const [latest] = recapAll(scope, [...new Set(hits.map(({ source }) => source.ref))]).filter(
      ({ request }) => request,
    )
    return latest && reply(gist(latest))
  }

  const stop = whereStopped(scope, worktree)
  const files = stopLines({ ...stop, notes: [] }, 1)
    .filter((line) => line.files)
    .map(({ text }) => text)
  const others = (title: string, recaps: readonly Recap[]): string[] =>
    recaps.map((each) => `${title}: ${unfinishedLine(summarise(scope, each))}`)
  if (!period)
    return reply(
      [...stop.notes, ...(stop.main ? gist(stop.main) : [])],
      [...files, ...others('Also unfinished', [...stop.unfinished])].join('\n'),
    )

  const then = recapAll(scope, recentSessions(scope, { count: MOST_SESSIONS, filter }), filter).filter(
    ({ request }) => request,
  )
  const main = then.find(({ session }) => session === stop.main?.session) ?? then[0]
  const notes = stop.notes.filter(({ at }) => at >= period.from && at <= period.to)
  return reply(
    [...notes, ...(main ? gist(main) : [])],
    [
      ...files,
      ...others(
        'Also then',
        then.filter((each) => each !== main),
      ),
    ].join('\n'),
  )
}

/** The passages of a recap, the most telling first. */
function gist({ request, reply, todos, failure, opening, plan, outcome }: Recap): Passage[] {
  const passages = [request, reply, todos, failure, opening, outcome === 'answered' ? undefined : plan]
  return [...new Map(passages.flatMap((each) => (each ? [[each.id, each] as const] : []))).values()]
}
