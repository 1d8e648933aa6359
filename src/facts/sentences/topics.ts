import type { Statement } from './statement'
import { tradeOf } from './vocabulary'

/**
 * Returns the keys under which a fact is filed, so that a later one finds those it may replace without a
 * search. One is its subject, and one its subject and verb, which still tells facts apart when a subject has many.
 */
export function topicsOf(statements: readonly Statement[]): string[] {
  const topics = statements
    .filter(({ verb }) => verb !== '')
    .flatMap(({ subject, scope, verb, value }) => {
      const name = subject.toSorted().join(' ')
      const trades = value.flatMap(({ stem }) => tradeOf(stem) ?? []).map((trade) => `#${trade}`)
      const scoped = [...new Set([...subject, ...scope])].sort().join(' ')
      return [`${name}:${verb}`, scoped, ...(name ? [name] : trades)]
    })
  return [...new Set(topics)].filter(Boolean)
}
