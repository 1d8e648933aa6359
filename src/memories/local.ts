import type { LocalContext } from '../access/admit'
import { PERSON } from '../access/caller'
import { localView } from '../access/view'
import { takeNews } from '../claims/news'
import { renew, standingOf } from '../claims/standing'
import { isAbout } from '../claims/work'
import type { Checkout } from '../project/project'
import type { Reply } from '../reply'
import { everyAnswer } from '../reply'
import { commitSource, worktreeSource } from '../sources/catch-up'
import { filesChanged } from '../sources/freshness'
import { readIfRoom, refresh } from '../sources/refresh'
import { answerAroundClaims } from './around-claims'
import type { Memory, Query } from './memory'
import { noteReturned } from './note-returned'

/** Returns a checkout's memory as the person or their agent has it, with their personal facts. */
export function localMemory(context: LocalContext, checkout: Checkout): Memory {
  return {
    async answer<Result extends Reply>(query: Query<Result>): Promise<Result | Reply> {
      let isCurrent = await refresh(context, checkout)
      let reply = await answerHere(context, checkout, query)
      // A cited line must be true now, though the last look for changes may be two seconds old.
      const paths = filesCited(reply, query)
      if (paths.length > 0 && filesChanged(checkout, paths)) {
        // Commits too: one of them may have moved a private file.
        isCurrent = (await readIfRoom(context, checkout, [commitSource, worktreeSource])) && isCurrent
        reply = await answerHere(context, checkout, query)
      }
      noteReturned([checkout.store, context.projects.existingPersonal()], query, reply)
      return { ...reply, ...(!isCurrent && { behind: true }), ...(await takeNews(checkout, context.caller)) }
    },
  }
}

async function answerHere<Result extends Reply>(
  context: LocalContext,
  checkout: Checkout,
  query: Query<Result>,
): Promise<Result | Reply> {
  const { caller } = context
  const view = localView(context, checkout)
  if (caller.kind === 'agent') return answerAroundClaims(checkout, view, caller.agent, query)
  renew(
    checkout,
    standingOf(checkout, PERSON).own.filter((claim) => isAbout(claim, query.subject)),
  )
  return query.answer(view)
}

function filesCited<Result extends Reply>(reply: Result | Reply, { pathsOf }: Query<Result>): string[] {
  return [
    ...everyAnswer(reply.answers)
      .filter(
        ({ source }) => source.kind !== 'commit' && source.kind !== 'session' && source.repo === undefined,
      )
      .flatMap(({ paths }) => paths),
    ...(reply.status === 'answered' ? (pathsOf?.(reply as Result) ?? []) : []),
  ]
}
