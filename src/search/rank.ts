import type { Filter } from '../store/gate'
import type { Passage } from '../store/passage'
import { passagesBySeq } from '../store/read-passages'
import type { Scope } from '../store/scope'
import { findCandidates } from './find'
import { parseQuestion } from './question'

export type Search = { question: string; limit: number; now: number; filter?: Filter | undefined }

export type Ranked = { scope: Scope; passage: Passage; score: number }

export type Ranking = { ranked: Ranked[]; weights: Map<string, number> }

/** Returns the passages that answer a question, best first; none if it is about something else. */
export function rankPassages(
  scopes: readonly Scope[],
  { question: text, limit, now, filter = {} }: Search,
): Ranking {
  const question = parseQuestion(text, now)
  const { candidates, weights, known, unknown } = findCandidates(scopes, question, filter, limit)
  const enough = candidates.filter(({ covered }) => covered >= (known + unknown) * 0.34)
  const best = enough.sort((a, b) => b.score - a.score).slice(0, limit)
  const ranked = best.flatMap(({ scope, seq, score }) =>
    passagesBySeq(scope, [seq], filter).map((passage) => ({ scope, passage, score })),
  )
  return { ranked, weights }
}
