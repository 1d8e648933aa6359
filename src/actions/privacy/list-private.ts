import { checkoutOf, requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { DEFAULT_RULES } from '../../access/rules'
import { currentRules, ensureSorted } from '../../access/sorting'
import { readRules } from '../../store/access/rules'

export type PrivateRules = {
  /** The owner's own, in gitignore syntax. */
  rules: string[]
  /** Where git moved a marked path to; these are private too. */
  moved: { path: string; from: string }[]
  defaults: string[]
  /** Passages cleared as false alarms. */
  allowed: string[]
}

/** Returns the private rules of the repo. */
export async function listPrivate(context: Context): Promise<PrivateRules> {
  requireOwner(context, 'list the private rules')
  const checkout = checkoutOf(context)
  ensureSorted(checkout)
  const { patterns, followed, allowed } = readRules(checkout.access)
  const { markedAs } = currentRules(checkout)
  const moved = followed
    .filter(([path, from]) => markedAs(path) === from)
    .map(([path, from]) => ({ path, from }))
  return { rules: patterns, moved, defaults: [...DEFAULT_RULES], allowed }
}
