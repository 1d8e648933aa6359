import type { Answer } from '../reply'
import type { Passage } from '../store/passage'
import type { Scope } from '../store/scope'
import { toAnswer } from './answer'
import { findLinked } from './link'
import { rankPassages, type Search } from './rank'
import { bestWindow } from './window'

/** Returns the cited answers to a question, best first. */
export function searchAnswers(scopes: readonly Scope[], search: Search): Answer[] {
  const { ranked, weights } = rankPassages(scopes, search)
  const cite = (scope: Scope, passage: Passage): Answer =>
    toAnswer(scope, passage, bestWindow(passage.text, weights))
  const given = new Set<string>()
  return ranked.flatMap(({ scope, passage }) => {
    if (given.has(passage.id)) return []
    const linked = findLinked(scope, passage, search.filter)
    given.add(passage.id)
    if (!linked || given.has(linked.id)) return [cite(scope, passage)]
    given.add(linked.id)
    return [{ ...cite(scope, passage), linked: cite(scope, linked) }]
  })
}
