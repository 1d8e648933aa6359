import type { Filter } from '../store/memory/gate'
import { Matcher } from '../store/memory/match'
import { passagesInPeriod } from '../store/memory/read-passages'
import type { Scope } from '../store/memory/scope'
import { stemsOf } from '../text/words'
import { totalShare } from './find'
import type { Period } from './period'
import type { Question } from './question'
import { parseQuestion } from './question'
import { isAnswerable } from './relevance'
import { type Ranked, reread } from './reread'
import type { Shortlist } from './shortlist'
import { shortlistFor } from './shortlist'
import { fuseShortlists } from './wordings'

export type { Ranked }

export type Search = {
  question: string
  /** The same question in other words. */
  also?: readonly string[] | undefined
  limit: number
  now: number
  filter?: Filter | undefined
}

export type Ranking = {
  ranked: Ranked[]
  /** The weight of each of the question's terms, for choosing windows. */
  weights: Map<string, number>
  /** Whether even the best passages lack much of the question. */
  isWeak?: boolean
}

/** With only these words and a period, a question asks for whatever happened then. */
const ANY_CHANGE = new Set(stemsOf('changed happened committed decided worked new'))
/** How many more than the limit are read in full, since reading may reorder them. */
const SPARE = 7
/** How far down each wording's list a passage still gains from it. */
const FUSED = 20
const WEAK_BELOW = 0.75

/** Returns the passages that answer a question, best first; none if it is about something else. */
export function rankPassages(
  scopes: readonly Scope[],
  { question: text, also, limit, now, filter = {} }: Search,
): Ranking {
  const question = parseQuestion(text, now)
  if (question.period && question.words.every(({ stem }) => ANY_CHANGE.has(stem)))
    return { ranked: newestIn(scopes, question.period, limit, filter), weights: new Map() }
  const count = limit + SPARE
  const matcher = new Matcher(scopes)
  const listFor = (wording: Question): Shortlist =>
    shortlistFor(scopes, wording, filter, also ? Math.max(count, FUSED) : count, matcher)
  const own = listFor(question)
  // A wording is often bare keywords, so the question says what kind of answer is wanted.
  const others = also?.map((wording) => listFor({ ...question, ...wordsOfWording(wording, now) })) ?? []
  const candidates = also
    ? fuseShortlists(scopes, [own, ...others])
    : isAnswerable(own.found)
      ? own.candidates
      : []
  const covered = Math.max(0, ...own.candidates.slice(0, 3).map((candidate) => candidate.covered))
  return {
    ranked: reread(question, candidates.slice(0, count), filter).slice(0, limit),
    weights: new Map([...others, own].flatMap(({ found }) => [...found.weights])),
    isWeak: !also && covered < totalShare(question.words) * WEAK_BELOW,
  }
}

function wordsOfWording(wording: string, now: number): Pick<Question, 'words' | 'hints'> {
  const { words, hints } = parseQuestion(wording, now)
  return { words, hints }
}

/** Personal facts are not news of the repo. */
function newestIn(scopes: readonly Scope[], period: Period, limit: number, filter: Filter): Ranked[] {
  return scopes
    .filter(({ personal }) => !personal)
    .flatMap((scope) =>
      passagesInPeriod(scope, period, limit, filter).map((passage) => ({ scope, passage, score: 1 })),
    )
}
