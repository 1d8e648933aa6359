import type { Scope } from '../../store/memory/scope'
import type { Suggestion } from '../../store/memory/suggestions'
import type { Writer } from '../../store/memory/write-passages'
import type { Review } from '../review'

/** A suggestion as it is put to the person. Dismissing it dismisses its `repeats` too. */
export type Pending = Suggestion & { repeats?: readonly string[] }

/** One kind of suggestion: how to list those that wait, and what keeping one does. */
export type SuggestionKind = {
  /** What keeping one does, as a heading for the person. */
  title: string
  pending(scope: Scope): Pending[]
  /** Does the slow part, and returns the write that carries it out. That returns the id of any fact it made. */
  prepare(review: Review, suggestion: Pending): Promise<(writer: Writer) => string | undefined>
}
