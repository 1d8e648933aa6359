import { checkoutOf, requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { inheritRules } from '../../access/inherit-rules'
import { DEFAULT_RULES } from '../../access/rules'
import { currentRules } from '../../access/sorting'
import { vanishedRules } from '../../access/vanished'
import { wasRead } from '../../sources/catch-up'
import { refresh } from '../../sources/refresh'
import { readRules } from '../../store/access/rules'

export type PrivateRules = {
  /** The owner's own, in gitignore syntax. */
  rules: string[]
  /** Other names of marked files, earlier or later, and their copies. These are private too. */
  moved: { path: string; from: string }[]
  /** The owner's rules whose files have all gone, to no place that knos could follow. */
  vanished: string[]
  /** What the repos that hold this one have marked in it. */
  inherited: { rule: string; from: string }[]
  defaults: string[]
  /** Passages cleared as false alarms. */
  allowed: string[]
}

/** Returns the private rules of the repo. */
export async function listPrivate(context: Context): Promise<PrivateRules> {
  requireOwner(context, 'list the private rules')
  const checkout = checkoutOf(context)
  if (wasRead(checkout)) await refresh(context, checkout)
  const vanished = vanishedRules(checkout)
  const { patterns, followed, allowed, outer } = readRules(checkout.access)
  const { markedAs } = currentRules(checkout)
  const moved = followed
    .filter(([path, from]) => path !== from && markedAs(path) === from)
    .map(([path, from]) => ({ path, from }))
  const inherited = outer.flatMap((rules) => inheritRules(rules).map((rule) => ({ rule, from: rules.root })))
  return { rules: patterns, moved, vanished, inherited, defaults: [...DEFAULT_RULES], allowed }
}
