import * as z from 'zod/mini'
import { LIMITS } from '../limits'
import { listOf, type Records, readRecords, textUpTo } from './read-records'

/** What would answer a question: anything from `source`, anything that `says` these words, or both at once. */
export type Expected = { source?: string | undefined; says?: string | undefined }

/** An empty `expect` means that the right reply is `nothing`. */
export type Question = { question: string; expect: Expected[]; also: string[] }

const MOST_SOURCES = 100
const MOST_WORDINGS = 4

const name = textUpTo(LIMITS.nameCharacters)
const expected = z.union([
  z.pipe(
    name,
    z.transform((source): Expected => ({ source })),
  ),
  z
    .strictObject({ source: z.optional(name), says: z.optional(name) })
    .check(z.refine(({ source, says }) => Boolean(source ?? says))),
])

/** Returns the questions in a file. */
export function readQuestions(content: string): Records<Question> {
  const { records, ignoredFields } = readRecords(content, {
    noun: 'question',
    fields: {
      question: z.string().check(z.trim(), z.minLength(1)),
      expect: listOf<Expected>(expected, MOST_SOURCES),
      also: z.optional(listOf(textUpTo(LIMITS.questionCharacters), MOST_WORDINGS)),
    },
    wants: {
      question: 'some text',
      expect: 'a list of paths, shas or ids in quotes, or of {"source": …, "says": …}',
      also: `a list of up to ${MOST_WORDINGS} other wordings`,
    },
    example: '{"question": "Why do we retry?", "expect": ["src/retry.ts", "3f2a9c1"]}',
  })
  return { records: records.map(({ also = [], ...rest }) => ({ ...rest, also })), ignoredFields }
}
