import { findInviteCodes } from '../text/invite-frame'
import { findAssignedSecrets } from './assignments'
import { findSecretsInCode } from './code'
import { findCommandPasswords } from './commands'
import { findHeaderCredentials } from './headers'
import { findEvmKeys, findPemKeys } from './keys'
import { findLabels } from './labels'
import { findLongWords } from './long-words'
import { findTokens } from './prefixes'
import { findSpokenSecrets } from './prose'
import { scanText } from './scan'
import { findSeedPhrases } from './seed-phrases'
import type { Span } from './span'
import { findTableSecrets } from './tables'
import { findUrlCredentials } from './urls'
import { findVendorTokens } from './vendor-tokens'

export type { Span }

/** Returns where the text holds credentials, in order and without overlaps. Its time is linear in the text. */
export async function findCredentials(text: string): Promise<Span[]> {
  const scan = scanText(text)
  const labels = findLabels(scan)
  const words = findLongWords(scan)
  // The sort is stable, so of two rules that find the same span the more specific one names it.
  const found = [
    ...(await findVendorTokens(text, words)),
    ...findInviteCodes(text).map(({ start, end }) => ({ start, end, rule: 'knos-invite' })),
    ...findPemKeys(text),
    ...findEvmKeys(text, words),
    ...findTokens(words),
    ...findHeaderCredentials(scan),
    ...findSeedPhrases(scan),
    ...findUrlCredentials(scan),
    ...findAssignedSecrets(text, labels),
    ...findCommandPasswords(scan, labels),
    ...findSecretsInCode(scan, labels),
    ...findTableSecrets(scan, labels),
    ...findSpokenSecrets(scan, labels),
  ].sort((a, b) => a.start - b.start)

  const spans: Span[] = []
  for (const span of found) {
    const last = spans.at(-1)
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end)
    else spans.push(span)
  }
  return spans
}
