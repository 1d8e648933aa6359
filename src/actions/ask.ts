import { admit, READERS } from '../access/admit'
import type { Context } from '../access/context'
import { readResumeQuestion } from '../brief/resume-question'
import { KnosError } from '../errors'
import { resultLimit } from '../limits'
import type { ReadRoute } from '../memories/memory'
import { recall } from '../memories/recall'
import { type Reply, SOURCE_KINDS, type SourceKind } from '../reply'
import { locateRepo } from '../repo/find-repo'
import { answerQuestion } from '../search/answer-question'
import { fitPasted, toQuestion, toWordings } from '../search/to-question'
import { parseMoment } from '../text/time'

export type AskParameters = ReadRoute & {
  /** A question, some keywords, or a pasted error or log. */
  question: string
  /** Up to four other wordings of it. */
  also?: readonly string[] | undefined
  /** How many answers at most; 5 by default. */
  limit?: number | undefined
  /** Only answers of these kinds. */
  sources?: readonly string[] | undefined
  /** Only answers that rest on this file or folder. */
  path?: string | undefined
  /** A date, or a span such as "7d". */
  since?: string | undefined
  /** Answer as things stood on this date. */
  asOf?: string | undefined
}

/** Returns the cited answers to a question, best first, or `nothing`. */
export async function ask(context: Context, parameters: AskParameters): Promise<Reply> {
  admit(context, READERS, 'search')
  const { sources, path, since, asOf, onBehalfOf, from, override } = parameters
  const question = toQuestion(await fitPasted(parameters.question))
  const also = toWordings(question, parameters.also)
  const limit = resultLimit(parameters.limit, 5)
  const now = context.machine.now()
  const filter = {
    kinds: sources?.length ? sources.map(toKind) : undefined,
    since: since === undefined ? undefined : parseMoment(since, { now, edge: 'start' }),
    asOf: asOf === undefined ? undefined : parseMoment(asOf, { now, edge: 'end' }),
  }

  const isPlain =
    [path, since, asOf, onBehalfOf, from].every((each) => each === undefined) &&
    (filter.kinds?.includes('session') ?? true)
  const rest = isPlain && context.caller.kind !== 'teammate' ? readResumeQuestion(question) : undefined
  const resume =
    rest === undefined || !locateRepo(context.machine, context.cwd)
      ? undefined
      : await (await import('../brief/resume-answers')).prepareResume(context, { rest, limit, now })

  return recall(context, {
    tool: 'search',
    subject: question,
    also,
    extra: { limit, as_of: asOf },
    narrowing: { sources: filter.kinds, path, since },
    onBehalfOf,
    from,
    override,
    answer: (view) => {
      const resumed = resume?.(view)
      if (resumed) return resumed
      const within = path === undefined ? undefined : view.pathMeant(path)
      return answerQuestion(view, {
        question,
        also,
        limit,
        now: filter.asOf ?? now,
        filter: { ...filter, path: within },
      })
    },
  })
}

function toKind(typed: string): SourceKind {
  const kind = SOURCE_KINDS.find((name) => name === typed.trim().toLowerCase().replace(/s$/, ''))
  if (kind) return kind
  throw new KnosError('bad_option', `"${typed}" is not a kind of source.`, {
    hint: `Use one of: ${SOURCE_KINDS.join(', ')}.`,
  })
}
