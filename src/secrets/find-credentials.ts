import { findEvmKeys, findPemKeys, findTokens } from './keys'
import { findAssignedSecrets, findUrlPasswords } from './passwords'
import { findSeedPhrases } from './seed-phrases'
import type { Span } from './span'
import { findVendorTokens } from './vendor-tokens'

export type { Span }

/** Returns where the text holds credentials, in order and without overlaps. Its time is linear in the text. */
export async function findCredentials(text: string): Promise<Span[]> {
  // The sort is stable, so of two rules that find the same span the more specific one names it.
  const found = [
    ...(await findVendorTokens(text)),
    ...findPemKeys(text),
    ...findEvmKeys(text),
    ...findTokens(text),
    ...(await findSeedPhrases(text)),
    ...findUrlPasswords(text),
    ...findAssignedSecrets(text),
  ].sort((a, b) => a.start - b.start)

  const spans: Span[] = []
  for (const span of found) {
    const last = spans.at(-1)
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end)
    else spans.push(span)
  }
  return spans
}
