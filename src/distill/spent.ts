import type { Usage } from '../hosts/model/model'
import type { Spent } from '../store/memory/distill-runs'
import { counted, grouped } from '../text/phrases'

export const NOTHING_SPENT: Spent = { calls: 0, inputTokens: 0, outputTokens: 0 }

export function addUsage(spent: Spent, more: Usage & { calls?: number }): Spent {
  const dollars = more.dollars === undefined ? spent.dollars : (spent.dollars ?? 0) + more.dollars
  return {
    calls: spent.calls + (more.calls ?? 0),
    inputTokens: spent.inputTokens + more.inputTokens,
    outputTokens: spent.outputTokens + more.outputTokens,
    ...(dollars !== undefined && { dollars }),
  }
}

/** Returns "2 calls, 9,000 tokens in and 400 out, $0.06 at list prices". */
export function describeSpent({ calls, inputTokens, outputTokens, dollars }: Spent): string {
  return [
    counted(calls, 'call'),
    inputTokens + outputTokens > 0 && `${counted(inputTokens, 'token')} in and ${grouped(outputTokens)} out`,
    dollars && `${dollars < 0.01 ? 'under $0.01' : `$${dollars.toFixed(2)}`} at list prices`,
  ]
    .filter(Boolean)
    .join(', ')
}
