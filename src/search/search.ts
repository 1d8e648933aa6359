import { marksOf } from '../facts/marks'
import { newerFirst } from '../facts/newer-first'
import type { Answer } from '../reply'
import type { Passage } from '../store/memory/passage'
import type { Scope } from '../store/memory/scope'
import { toAnswer } from './answer'
import { findLinked } from './link'
import { rankPassages, type Search } from './rank'
import { bestWindow } from './window'

/** A fact just past the limit may belong ahead of something within it. */
const SPARE = 3

/** Returns the cited answers to a question, best first. */
export function searchAnswers(scopes: readonly Scope[], search: Search): Answer[] {
  const { limit, filter } = search
  const { ranked, weights } = rankPassages(scopes, { ...search, limit: limit + SPARE })
  const best = newerFirst(ranked, weights, filter).slice(0, limit)
  const cite = (scope: Scope, passage: Passage): Answer => ({
    ...toAnswer(scope, passage, bestWindow(passage.text, weights)),
    ...marksOf(scope, passage, { asOf: filter?.asOf }),
  })
  const given = new Set<string>()
  return best.flatMap(({ scope, passage }) => {
    if (given.has(passage.id)) return []
    const linked = findLinked(scope, passage, filter)
    given.add(passage.id)
    if (!linked || given.has(linked.id)) return [cite(scope, passage)]
    given.add(linked.id)
    return [{ ...cite(scope, passage), linked: cite(scope, linked) }]
  })
}
