import { marksOf } from '../facts/marks'
import { newerFirst } from '../facts/newer-first'
import type { Answer } from '../reply'
import type { Passage } from '../store/memory/passage'
import type { Scope } from '../store/memory/scope'
import { toAnswer } from './answer'
import { findLinked } from './link'
import { rankPassages, type Search } from './rank'
import { findReverts } from './reverts'
import type { Sequel } from './sequels/follow'
import { withSequels } from './sequels/sequels'
import { bestWindow } from './window'

/** A fact just past the limit may belong ahead of something within it. */
const SPARE = 3
/** So that a lower limit does not change which answer comes first. */
const LEAST_RANKED = 5

/** Returns the cited answers to a question, best first. */
export function searchAnswers(scopes: readonly Scope[], search: Search): Answer[] {
  return searchMemory(scopes, search).answers
}

/** The same, and whether other wordings are likely to do better. */
export function searchMemory(
  scopes: readonly Scope[],
  search: Search,
): { answers: Answer[]; isWeak: boolean } {
  const { limit, filter } = search
  const {
    ranked,
    weights,
    isWeak = false,
  } = rankPassages(scopes, {
    ...search,
    limit: Math.max(limit, LEAST_RANKED) + SPARE,
  })
  const best = withSequels(newerFirst(ranked, weights, filter), search).slice(0, limit)
  const cite = (scope: Scope, passage: Passage): Answer => ({
    ...toAnswer(scope, passage, bestWindow(passage.text, weights)),
    ...marksOf(scope, passage, { asOf: filter?.asOf }),
  })
  const commits = best.filter(({ passage }) => passage.kind === 'commit').slice(0, LEAST_RANKED)
  const reverts = new Map(
    [...new Set(commits.map(({ scope }) => scope))].map((scope) => {
      const own = commits.filter((commit) => commit.scope === scope).map(({ passage }) => passage)
      return [scope, findReverts(scope, own, filter?.asOf)]
    }),
  )
  const given = new Set<string>()
  const carried = new Set<string>()
  const answers = best.flatMap(({ scope, passage, earlier, sequels, isChanged }) => {
    if (given.has(passage.id)) return []
    const linked = findLinked(scope, passage, filter)
    const isLinkNew = linked !== undefined && !given.has(linked.id)
    const undoing = reverts.get(scope)?.get(passage.seq) ?? []
    const fresh = sequels.filter(({ turn }) => !given.has(turn.id) && !carried.has(turn.id))
    const after = [...undoing.map((turn): Sequel => ({ turn, bearing: 'change' })), ...fresh].map(
      ({ turn, bearing }) => ({ ...cite(scope, turn), bearing }),
    )
    const before = earlier
      .filter(({ turn }) => !given.has(turn.id))
      .map(({ turn, bearing }) => ({ ...cite(scope, turn), ...(bearing && { bearing }) }))
    for (const { id } of linked ? [passage, linked] : [passage]) given.add(id)
    // A carried turn keeps its own place too, for a program that reads only the list.
    for (const { id } of [...before, ...after]) carried.add(id)
    return {
      ...cite(scope, passage),
      ...(isChanged && { bearing: 'earlier' as const }),
      ...(isLinkNew && { linked: cite(scope, linked) }),
      ...(before.length > 0 && { before }),
      ...(after.length > 0 && { after }),
    }
  })
  return { answers, isWeak }
}
