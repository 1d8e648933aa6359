import { Matcher } from '../store/memory/match'
import type { Scope } from '../store/memory/scope'
import { stemsOf, tokensOf } from '../text/words'

/** Returns the words of a text that the reader's passages have, if they are at least half of it. */
export function familiarPart(scopes: readonly Scope[], text: string): string | undefined {
  const matcher = new Matcher(scopes)
  const words = tokensOf(text).filter((token) => stemsOf(token).length > 0)
  const known = words.filter((token) => stemsOf(token).every((stem) => matcher.knows(stem)))
  return known.length >= Math.max(2, words.length / 2) ? known.join(' ').toLowerCase() : undefined
}
