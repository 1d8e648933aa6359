import type { Passage } from '../store/memory/passage'
import { allFacts } from '../store/memory/read-facts'
import type { Scope } from '../store/memory/scope'
import { stemsOf } from '../text/words'

const MOST_FACTS = 60

/** Returns the current facts with most of their words in these turns, oldest first. */
export function nearbyFacts(scope: Scope, turns: readonly Passage[]): Passage[] {
  const said = new Set(turns.flatMap(({ text }) => stemsOf(text)))
  const nearness = ({ text }: Passage): number => {
    const stems = stemsOf(text)
    return stems.filter((stem) => said.has(stem)).length / (stems.length || 1)
  }
  return allFacts(scope)
    .map((fact) => ({ fact, nearness: nearness(fact) }))
    .sort((a, b) => b.nearness - a.nearness || b.fact.at - a.fact.at)
    .slice(0, MOST_FACTS)
    .map(({ fact }) => fact)
    .sort((a, b) => a.at - b.at || a.seq - b.seq)
}
