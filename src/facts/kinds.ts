import { KnosError } from '../errors'

export const FACT_KINDS = ['decision', 'constraint', 'procedure', 'pitfall', 'state', 'fact'] as const
export type FactKind = (typeof FACT_KINDS)[number]

/** Returns the kind that was meant. Throws if there is no such kind. */
export function toFactKind(typed: string): FactKind {
  const kind = FACT_KINDS.find((name) => name === typed.trim().toLowerCase().replace(/s$/, ''))
  if (kind) return kind
  throw new KnosError('bad_kind', `"${typed.slice(0, 60)}" is not a kind of fact.`, {
    hint: `Use one of: ${FACT_KINDS.join(', ')}.`,
  })
}
