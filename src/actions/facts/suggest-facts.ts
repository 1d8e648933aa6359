import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { writeMemory } from '../../access/sorting'
import { KnosError } from '../../errors'
import { reviewFacts } from '../../facts/review'
import { pendingSuggestions } from '../../facts/suggestions/kinds'
import { noteOrders } from '../../facts/suggestions/note-orders'
import type { Answer } from '../../reply'
import { toAnswer } from '../../search/answer'
import { LOCAL_SOURCES, wasRead } from '../../sources/catch-up'
import { judgedCheckout, readSources } from '../../sources/refresh'
import { passagesBySeq } from '../../store/memory/read-passages'
import { settleSuggestion } from '../../store/memory/suggestions'
import { oneLine } from '../../text/phrases'
import { isoTime } from '../../text/time'

export type SuggestFactsParameters = {
  /** The ids of suggestions to carry out. */
  keep?: readonly string[] | undefined
  /** The ids of suggestions not to make again. */
  dismiss?: readonly string[] | undefined
}

export type SuggestFactsResult = {
  /** What still waits. `title` says what keeping each does, and `sources` are the turns or facts that each is about. */
  suggestions: {
    id: string
    kind: string
    title: string
    text: string
    at: string
    author: string
    sources: Answer[]
  }[]
  /** `fact` is the id of the fact that keeping it made. */
  kept: { id: string; fact?: string }[]
  dismissed: string[]
}

/** Keeps and dismisses suggestions, all or none, and returns those that still wait. */
export async function suggestFacts(
  context: Context,
  { keep = [], dismiss = [] }: SuggestFactsParameters = {},
): Promise<SuggestFactsResult> {
  requireOwner(context, 'review suggestions')
  const checkout = await judgedCheckout(context)
  await readSources(context, checkout, wasRead(checkout) ? LOCAL_SOURCES : [])
  await noteOrders(checkout)
  const review = await reviewFacts(context)
  const { scope } = review

  const pending = pendingSuggestions(scope)
  const named = (ids: readonly string[]): typeof pending =>
    [...new Set(ids.map((id) => id.trim().toLowerCase()))].map((id) => {
      const found = pending.find(({ suggestion }) => suggestion.id === id)
      if (found) return found
      throw new KnosError('unknown_id', `No suggestion with the id "${oneLine(id, 40)}" is waiting.`, {
        hint: 'Run `knos facts suggest` to list them.',
      })
    })
  const [toKeep, toDismiss] = [named(keep), named(dismiss)]
  if (toKeep.some((each) => toDismiss.includes(each)))
    throw new KnosError('bad_option', 'A suggestion cannot be both kept and dismissed.', {
      hint: 'Name each id once.',
    })

  const writes = await Promise.all(toKeep.map(({ suggestion, rules }) => rules.prepare(review, suggestion)))
  const kept = writeMemory(checkout, (writer) => {
    for (const { suggestion } of toDismiss)
      for (const id of [suggestion.id, ...(suggestion.repeats ?? [])])
        settleSuggestion(writer.store, id, 'dismissed')
    return toKeep.map(({ suggestion: { id } }, index) => {
      const fact = writes[index]?.(writer)
      settleSuggestion(writer.store, id, 'kept')
      return { id, ...(fact && { fact }) }
    })
  })

  const suggestions = pendingSuggestions(scope).map(
    ({ suggestion: { id, kind, text, at, author, subjects }, rules }) => ({
      id,
      kind,
      title: rules.title,
      text,
      at: isoTime(at),
      author,
      sources: passagesBySeq(scope, subjects).map((passage) => toAnswer(scope, passage)),
    }),
  )
  return { suggestions, kept, dismissed: toDismiss.map(({ suggestion }) => suggestion.id) }
}
