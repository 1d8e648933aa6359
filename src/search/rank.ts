import type { SourceKind } from '../reply'
import type { Filter } from '../store/memory/gate'
import { passagesInPeriod } from '../store/memory/read-passages'
import type { Scope } from '../store/memory/scope'
import { stemsOf } from '../text/words'
import { inConversation } from './conversation'
import { type Candidate, findCandidates, totalShare } from './find'
import { fuse } from './fuse'
import type { Period } from './period'
import { type Intent, parseQuestion, type Question } from './question'
import { isAnswerable } from './relevance'
import { type Ranked, reread } from './reread'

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
}

const KIND_WEIGHTS: Record<Intent, Record<SourceKind, number>> = {
  why: { fact: 1.2, session: 1, commit: 1, file: 0.65, symbol: 0.4 },
  when: { fact: 1, session: 1, commit: 1, file: 0.6, symbol: 0.3 },
  where: { fact: 1, session: 0.8, commit: 0.6, file: 1, symbol: 1.2 },
  other: { fact: 1.2, session: 1, commit: 0.9, file: 1, symbol: 0.8 },
}
/** With only these words and a period, a question asks for whatever happened then. */
const ANY_CHANGE = new Set(stemsOf('changed happened committed decided worked new'))
const IN_PERIOD = 1.6
/** How much it matters to have many of the question's words, beyond having rare ones. */
const COVERAGE_POWER = 0.3
/** A passage with half the words of another and this little of the best score is only padding. */
const PADDING = 0.2
/** How many more than the limit are read in full, since reading may reorder them. */
const SPARE = 7

/** Returns the passages that answer a question, best first; none if it is about something else. */
export function rankPassages(scopes: readonly Scope[], search: Search): Ranking {
  if (!search.also) return rankWording(scopes, search)
  const each = [search.question, ...search.also].map((question) =>
    rankWording(scopes, { ...search, question }),
  )
  const ranked = fuse(
    each.map(({ ranked }) => ranked),
    ({ passage }) => passage.id,
  )
  return {
    ranked: ranked.slice(0, search.limit),
    weights: new Map(each.flatMap(({ weights }) => [...weights])),
  }
}

function rankWording(scopes: readonly Scope[], { question: text, limit, now, filter = {} }: Search): Ranking {
  const question = parseQuestion(text, now)
  if (question.period && question.words.every(({ stem }) => ANY_CHANGE.has(stem)))
    return { ranked: newestIn(scopes, question.period, limit, filter), weights: new Map() }
  const found = findCandidates(scopes, question, filter, limit + SPARE)
  const { weights } = found
  if (!isAnswerable(found)) return { ranked: [], weights }

  const asked = totalShare(found.known)
  const scored = inConversation(found.candidates, filter, asked)
    .map((candidate) => ({ ...candidate, score: candidate.score * fit(question, candidate, asked) }))
    .sort((a, b) => b.score - a.score || b.seq - a.seq)
  const [best] = scored
  const isPadding = ({ score, covered }: Candidate): boolean =>
    best !== undefined && covered <= best.covered / 2 && score < best.score * PADDING
  const shortlist = scored.filter((candidate) => !isPadding(candidate)).slice(0, limit + SPARE)
  return { ranked: reread(question, shortlist, filter).slice(0, limit), weights }
}

/** Returns how well a passage suits the kind of question, as a factor. */
function fit({ intent, period }: Question, { kind, at, covered }: Candidate, asked: number): number {
  const isInPeriod = period && kind !== 'file' && kind !== 'symbol' && at >= period.from && at <= period.to
  return (
    KIND_WEIGHTS[intent][kind] * (isInPeriod ? IN_PERIOD : 1) * Math.min(1, covered / asked) ** COVERAGE_POWER
  )
}

/** Personal facts are not news of the repo. */
function newestIn(scopes: readonly Scope[], period: Period, limit: number, filter: Filter): Ranked[] {
  return scopes
    .filter(({ personal }) => !personal)
    .flatMap((scope) =>
      passagesInPeriod(scope, period, limit, filter).map((passage) => ({ scope, passage, score: 1 })),
    )
}
