import type { Database } from '../database'
import { listOffers } from './offers'
import { addFollowed, addRule, readRules, type StoredRules } from './rules'
import { listShares } from './shares'

const isExemption = (pattern: string): boolean => pattern.startsWith('!')

/** Returns whether anybody else may be reading the project, so that nothing in it may become less private. */
export function isShared(access: Database): boolean {
  return (
    listShares(access).some(({ state }) => state === 'active' || state === 'pending') ||
    listOffers(access).length > 0
  )
}

/**
 * Adds another project's rules, so that what is private under either is private here. An exemption could
 * undo a mark on the other side, so it comes only where there is none. Returns those that were left out.
 */
export function mergeRules(
  access: Database,
  { patterns, followed }: Pick<StoredRules, 'patterns' | 'followed'>,
): string[] {
  return access.write(() => {
    for (const [path, marked] of followed) addFollowed(access, path, marked)
    const own = readRules(access).patterns
    const comparable = own.filter((pattern) => isExemption(pattern) || patterns.includes(pattern))
    if (comparable.join('\n') === patterns.join('\n')) return []
    const takesAll = own.length === 0 && !isShared(access)
    for (const pattern of patterns) if (takesAll || !isExemption(pattern)) addRule(access, pattern)
    return takesAll ? [] : patterns.filter(isExemption)
  })
}
