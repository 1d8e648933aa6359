import { counted, grouped } from '../../text/phrases'

/** Returns "4 files (3 binary, 1 lockfile)", or nothing. */
export function renderSkipped(skipped: Record<string, number>): string {
  const total = Object.values(skipped).reduce((sum, count) => sum + count, 0)
  const reasons = Object.entries(skipped).map(([reason, count]) => `${grouped(count)} ${reason}`)
  return total > 0 ? `${counted(total, 'file')} (${reasons.join(', ')})` : ''
}
