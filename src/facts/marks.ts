import type { Answer } from '../reply'
import type { Passage } from '../store/memory/passage'
import { detailsOf, type FactDetails, lookAlikesOf } from '../store/memory/read-facts'
import type { Scope } from '../store/memory/scope'
import { shownEvidence } from './evidence'
import { doubtsAbout, staleness } from './staleness'

export type Marks = Pick<Answer, 'evidence' | 'stale' | 'staleReason' | 'conflictsWith'>

export type MarkOptions = { asOf?: number | undefined; details?: FactDetails }

/** Returns what an answer says about a fact besides its text, from what this reader sees alone. */
export function marksOf(scope: Scope, passage: Passage, { asOf, details }: MarkOptions = {}): Marks {
  if (passage.kind !== 'fact') return {}
  const { evidence: stored, hasLookAlikes } = details ?? detailsOf(scope, passage)
  const evidence = shownEvidence([scope], stored)
  const conflictsWith = hasLookAlikes ? lookAlikesOf(scope, passage, { asOf }).map(({ id }) => id) : []
  return {
    ...(evidence.length > 0 && { evidence }),
    // Only today's code is known, so nothing can be said of staleness on an earlier date.
    ...(asOf === undefined && staleness(doubtsAbout(scope, passage, stored))),
    ...(conflictsWith.length > 0 && { conflictsWith }),
  }
}
