import { reconsiderOtherHistories } from '../histories'
import { sortEverything } from '../privacy'
import type { SavedPassage } from '../snapshot'
import { matchReadAgain, mergeArchive } from './archive'
import { type FactToMerge, mergeFacts, pairConflicts } from './facts'
import type { Merging } from './merging'
import { mergeSessions, mergeSquashed } from './messages'
import { mergeClaims, mergeDistilling, mergeSettings, mergeSuggestions } from './working-state'

export type ToMerge = {
  saved: readonly SavedPassage[]
  facts: readonly FactToMerge[]
  /** The ids of the passages that the owner cleared as false alarms. */
  allowed: readonly string[]
}

/** Copies all of a memory that git cannot give back. Call it inside a write. Returns how much was new. */
export function mergeMemory(
  merging: Merging,
  { saved, facts, allowed }: ToMerge,
): { turns: number; facts: number } {
  mergeSessions(merging)
  const turns = merging.added.size
  mergeSquashed(merging)
  mergeFacts(merging, facts)
  matchReadAgain(merging, [...saved.map(({ id }) => id), ...allowed])
  mergeArchive(merging, saved)
  pairConflicts(merging, facts)
  mergeSuggestions(merging)
  mergeDistilling(merging)
  mergeClaims(merging)
  mergeSettings(merging)
  reconsiderOtherHistories(merging.store)
  sortEverything(merging.store, merging.judge)
  return { turns, facts: merging.added.size - turns }
}
