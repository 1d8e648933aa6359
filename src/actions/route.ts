import { admit, READERS } from '../access/admit'
import type { Context } from '../access/context'
import { LIMITS, requireText, resultLimit } from '../limits'
import type { ReadRoute } from '../memories/memory'
import { recall } from '../memories/recall'
import { type Reply, replyWith } from '../reply'
import { type RoutedFile, routeTo } from '../search/route'

export type RouteParameters = ReadRoute & {
  /** What is to be done, as it might be said in a commit's subject. */
  goal: string
  /** How many files at most; 8 by default. */
  limit?: number | undefined
}

/** `answers` has the place to start reading in each of `files`, which only an answered reply has. */
export type RouteResult = Reply & { files?: RoutedFile[] }

/** Returns the files to open for a goal, in order, each with the reason. */
export async function route(
  context: Context,
  { goal: typed, limit: asked, ...where }: RouteParameters,
): Promise<RouteResult> {
  admit(context, READERS, 'ask for a route')
  const goal = requireText('The goal', typed, LIMITS.questionCharacters, '"retry failed webhooks"')
  const limit = resultLimit(asked, 8)
  return recall<RouteResult>(context, {
    ...where,
    tool: 'route',
    subject: goal,
    extra: { limit: asked },
    answer: ({ scope }) => {
      const { files, answers } = routeTo(scope, { goal, limit, now: context.machine.now() })
      return { ...replyWith(answers, 'No file in memory bears on that.'), ...(files.length > 0 && { files }) }
    },
  })
}
