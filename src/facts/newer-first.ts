import type { Stance } from '../store/memory/facts'
import type { Filter } from '../store/memory/gate'
import type { Passage } from '../store/memory/passage'
import { detailsOf, lookAlikesOf, newestFirst } from '../store/memory/read-facts'
import type { Scope } from '../store/memory/scope'
import { stemsOf } from '../text/words'

export type Found = { scope: Scope; passage: Passage }

/**
 * Returns the ranking with what is current ahead of what it may have replaced: the newer of two
 * conflicting facts first, and a fact before an older turn or commit that says otherwise.
 */
export function newerFirst(
  ranked: readonly Found[],
  asked: ReadonlyMap<string, number>,
  filter: Filter = {},
): Found[] {
  const facts = ranked
    .filter(({ passage }) => passage.kind === 'fact')
    .map((found) => ({ ...found, ...detailsOf(found.scope, found.passage) }))
  if (facts.length === 0) return [...ranked]
  const isAsked = (terms: readonly string[]): boolean => terms.some((term) => asked.has(term))

  const ordered = new Map<string, Found>()
  const place = (found: Found): void => {
    const { scope, passage } = found
    if (ordered.has(passage.id)) return
    if (passage.kind === 'commit' || passage.kind === 'session') {
      const later = facts.filter((fact) => fact.passage.at >= passage.at && fact.stances.length > 0)
      const terms = new Set(later.length > 0 ? stemsOf(passage.text.replace(/(?<=\d)(?=[a-z])/g, ' ')) : [])
      for (const fact of later)
        if (fact.stances.some((stance) => isAsked(stance.about) && isContradicted(stance, terms))) place(fact)
    } else if (facts.some((fact) => fact.passage === passage && fact.hasLookAlikes)) {
      const rivals = lookAlikesOf(scope, passage, filter).filter(({ text }) => isAsked(stemsOf(text)))
      for (const rival of newestFirst(scope, [passage, ...rivals], filter.asOf)) {
        if (rival === passage) break
        if (!ordered.has(rival.id)) ordered.set(rival.id, { scope, passage: rival })
      }
    }
    ordered.set(passage.id, { scope, passage })
  }
  for (const found of ranked) place(found)
  return [...ordered.values()]
}

function isContradicted({ about, value }: Stance, terms: ReadonlySet<string>): boolean {
  const has = (term: string): boolean => terms.has(term)
  return about.every(has) && (value.length === 0 || !value.every(has))
}
