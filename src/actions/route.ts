import { admit, READERS } from '../access/admit'
import type { Context } from '../access/context'
import { LIMITS, requireText, resultLimit } from '../limits'
import type { ReadRoute } from '../memories/memory'
import { recall } from '../memories/recall'
import type { Reply } from '../reply'
import { answerGoal } from '../search/answer-goal'
import type { RoutedFile } from '../search/route'
import { fitPasted, toWordings } from '../search/to-question'

export type RouteParameters = ReadRoute & {
  /** What is to be done, as it might be said in a commit's subject. */
  goal: string
  /** Up to four other wordings of it. */
  also?: readonly string[] | undefined
  /** How many files at most; 8 by default. */
  limit?: number | undefined
}

/** `answers` has the place to start reading in each of `files`, which only an answered reply has. */
export type RouteResult = Reply & { files?: RoutedFile[] }

/** Returns the files to open for a goal, in order, each with the reason. */
export async function route(
  context: Context,
  { goal: typed, also: others, limit: asked, ...where }: RouteParameters,
): Promise<RouteResult> {
  admit(context, READERS, 'ask for a route')
  const goal = requireText(
    'The goal',
    await fitPasted(typed),
    LIMITS.questionCharacters,
    '"retry failed webhooks"',
  )
  const also = toWordings(goal, others)
  const limit = resultLimit(asked, 8)
  return recall<RouteResult>(context, {
    ...where,
    tool: 'route',
    subject: goal,
    also,
    extra: { limit: asked },
    answer: (view) => answerGoal(view, { goal, also, limit, now: context.machine.now() }),
  })
}
