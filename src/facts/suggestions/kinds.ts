import type { Scope } from '../../store/memory/scope'
import type { Pending, SuggestionKind } from './kind'
import { ORDER_KIND } from './order-kind'
import { MERGE_KIND, RETIREMENT_KIND } from './retirement-kinds'

/** Every kind of suggestion, by the name that it is stored under, in the order that they are listed. */
export const SUGGESTION_KINDS: Readonly<Record<string, SuggestionKind>> = {
  order: ORDER_KIND,
  merge: MERGE_KIND,
  retirement: RETIREMENT_KIND,
}

/** Returns all that waits for the person, each with the rules of its kind. */
export function pendingSuggestions(scope: Scope): { suggestion: Pending; rules: SuggestionKind }[] {
  return Object.values(SUGGESTION_KINDS).flatMap((rules) =>
    rules.pending(scope).map((suggestion) => ({ suggestion, rules })),
  )
}
