import type { KindCounts } from '../../store/counts'
import { counted, grouped } from '../../text/phrases'

const NOUNS: readonly (readonly [keyof KindCounts, string])[] = [
  ['commit', 'commit'],
  ['file', 'file'],
  ['symbol', 'symbol'],
  ['session', 'session turn'],
  ['fact', 'fact'],
]

/** Returns "12 commits, 3 files", leaving out what there is none of. */
export function renderCounts(counts: KindCounts): string {
  return NOUNS.filter(([kind]) => counts[kind] !== 0)
    .map(([kind, noun]) => counted(Math.abs(counts[kind]), noun))
    .join(', ')
}

/** Returns "4 files (3 binary, 1 lockfile)", or nothing. */
export function renderSkipped(skipped: Record<string, number>): string {
  const total = Object.values(skipped).reduce((sum, count) => sum + count, 0)
  const reasons = Object.entries(skipped).map(([reason, count]) => `${grouped(count)} ${reason}`)
  return total > 0 ? `${counted(total, 'file')} (${reasons.join(', ')})` : ''
}
