import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { localView, scopesOf } from '../../access/view'
import type { OnStep } from '../../eval/options'
import { countOf } from '../../eval/options'
import { readQuestions } from '../../eval/questions'
import type { QuestionScores, Subject } from '../../eval/score-questions'
import { scoreQuestions } from '../../eval/score-questions'
import { LIMITS } from '../../limits'
import { LOCAL_SOURCES } from '../../sources/catch-up'
import { checkoutToRead, ensureJudged, readSources } from '../../sources/refresh'
import { allPassages } from '../../store/memory/read-passages'
import { ask } from '../ask'

export type EvalQuestionsParameters = {
  /** The questions, in JSON Lines or a JSON array. */
  content: string
  /** How many answers count; 3 by default. */
  top?: number | undefined
  onStep?: OnStep | undefined
}

export type EvalQuestionsResult = QuestionScores & { ignoredFields: string[] }

/** Returns how often the repo's memory gives the expected sources, beside plain FTS5, and what it missed. */
export async function evalQuestions(
  context: Context,
  { content, top: typed, onStep }: EvalQuestionsParameters,
): Promise<EvalQuestionsResult> {
  requireOwner(context, 'measure the memory')
  const top = countOf('--top', typed, 3, LIMITS.results)
  const { records, ignoredFields } = readQuestions(content)
  const checkout = await checkoutToRead(context)
  // With no time limit, or the first questions would be put to a memory that is behind.
  await ensureJudged(context, checkout)
  await readSources(context, checkout, LOCAL_SOURCES)
  const settled = { ...context, lookEvery: Number.POSITIVE_INFINITY }
  const subject: Subject = {
    ask: (asking) => ask(settled, asking),
    passages: scopesOf(localView(context, checkout)).flatMap((scope) => allPassages(scope)),
  }
  return { ...(await scoreQuestions(subject, records, { top, onStep })), ignoredFields }
}
