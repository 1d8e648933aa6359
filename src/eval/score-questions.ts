import { KnosError } from '../errors'
import { type Answer, everyAnswer, type Reply, SOURCE_KINDS, type SourceKind } from '../reply'
import { PlainFts } from '../store/plain-fts'
import { printableLine } from '../text/printable'
import { describeExpected, type Found, matcher, toFound } from './expected'
import type { OnStep } from './options'
import type { Question } from './questions'

export type Asking = { question: string; limit: number; also?: string[]; sources?: SourceKind[] }

/** The memory under test: how it is asked, and all that it holds. */
export type Subject = { ask: (asking: Asking) => Promise<Reply>; passages: readonly Found[] }

/** How many questions were answered, by knos and by plain FTS5 over the same passages. */
export type Hits = { knos: number; plain: number }

export type Miss = {
  question: string
  expected: string[]
  /** The citations that came instead. */
  got: string[]
  /** Where an expected source came, if it was in the first 20. */
  rank?: number
  /** Set if its other wordings found it. */
  foundWithWordings?: true
}

export type QuestionScores = {
  questions: number
  top: number
  alone: Hits
  /** Only if some question has other wordings. One that has none counts as it did alone. */
  withWordings?: Hits
  /** For each kind of source in the memory, how many were answered without it. */
  without: Partial<Record<SourceKind, number>>
  misses: Miss[]
  /** Expected sources that the memory does not have, which no search could find. */
  unknown: string[]
}

const LOOK_FURTHER = 20

/** Puts each question to the memory and to the baseline. One counts if an expected source is in the top few. */
export async function scoreQuestions(
  { ask, passages }: Subject,
  questions: readonly Question[],
  { top, onStep }: { top: number; onStep?: OnStep | undefined },
): Promise<QuestionScores> {
  const kinds = SOURCE_KINDS.filter((kind) => passages.some((each) => each.kind === kind))
  // A symbol only quotes its file.
  const texts = passages.filter(({ kind }) => kind !== 'symbol')
  const plain = new PlainFts(texts.map(({ kind, ref, text }) => (kind === 'file' ? `${ref}\n${text}` : text)))
  const alone = { knos: 0, plain: 0 }
  const withWordings = { knos: 0, plain: 0 }
  const without: QuestionScores['without'] = {}
  const misses: Miss[] = []
  try {
    for (const [done, { question, expect, also }] of questions.entries()) {
      onStep?.(done, questions.length)
      const matchers = expect.map(matcher)
      const isExpected = (found: Found): boolean => matchers.some((matches) => matches(found))
      const score = (found: readonly Found[]): number =>
        Number(expect.length === 0 ? found.length === 0 : found.some(isExpected))
      const answersTo = async (more: Partial<Asking>): Promise<Answer[]> =>
        (await ask({ question, limit: top, ...more }).catch(naming(question))).answers
      const plainScore = (words: string): number =>
        score(plain.search(words, top).flatMap((at) => texts[at] ?? []))

      const answers = await answersTo({})
      const hit = score(shownBy(answers))
      const worded = also.length > 0 ? score(shownBy(await answersTo({ also }))) : hit
      alone.knos += hit
      alone.plain += plainScore(question)
      withWordings.knos += worded
      withWordings.plain += plainScore([question, ...also].join(' '))
      for (const kind of kinds) {
        const others = await answersTo({ sources: SOURCE_KINDS.filter((each) => each !== kind) })
        without[kind] = (without[kind] ?? 0) + score(shownBy(others).filter((each) => each.kind !== kind))
      }
      if (hit) continue
      const further = await answersTo({ limit: Math.max(top, LOOK_FURTHER) })
      const rank = further.findIndex((answer) => shownBy([answer]).some(isExpected)) + 1
      misses.push({
        question,
        expected: expect.map(describeExpected),
        got: answers.map(({ source }) => source.label),
        ...(rank > top && { rank }),
        ...(worded > 0 && { foundWithWordings: true }),
      })
    }
  } finally {
    plain.close()
  }
  const unknown = questions.flatMap(({ expect }) => expect).filter((each) => !passages.some(matcher(each)))
  return {
    questions: questions.length,
    top,
    alone,
    ...(questions.some(({ also }) => also.length > 0) && { withWordings }),
    without,
    misses,
    unknown: [...new Set(unknown.map(describeExpected))],
  }
}

/** What an answer carries, such as a proposal's reply, is shown with it and so shares its rank. */
function shownBy(answers: readonly Answer[]): Found[] {
  return everyAnswer(answers).map(toFound)
}

function naming(question: string): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof KnosError)) throw error
    const message = `At "${printableLine(question, 60)}": ${error.message}`
    throw new KnosError(error.code, message, { hint: error.hint, cause: error })
  }
}
