import { checkoutOf, requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { DEFAULT_RULES } from '../../access/rules'
import { ensureSorted } from '../../access/sorting'
import { toRule } from '../../access/to-rule'
import { KnosError } from '../../errors'
import { readRules, removeRule } from '../../store/access/rules'

export type RemovePrivateParameters = { path: string }

export type RemovePrivateResult = { rule: string; removed: true }

/** Removes one of the owner's private rules, and returns it. */
export async function removePrivate(
  context: Context,
  { path }: RemovePrivateParameters,
): Promise<RemovePrivateResult> {
  requireOwner(context, 'remove a private rule')
  const checkout = checkoutOf(context)
  const { patterns } = readRules(checkout.access)
  const bare = (pattern: string): string => pattern.replace(/\\(?=.)|\/$/g, '').toLowerCase()
  const meant = patterns.includes(path) ? path : toRule(context, checkout.repo, path)
  const rule =
    patterns.find((pattern) => pattern === meant) ?? patterns.find((pattern) => bare(pattern) === bare(meant))
  if (rule === undefined) {
    const isDefault = DEFAULT_RULES.includes(path)
    throw new KnosError(
      'unknown_rule',
      isDefault ? `${path} is a default rule, which cannot be removed.` : `There is no private rule ${path}.`,
      {
        hint: isDefault
          ? `Exempt a path from it with \`knos private '!${path}'\`.`
          : 'Run `knos private` to list the rules.',
      },
    )
  }
  removeRule(checkout.access, rule)
  ensureSorted(checkout)
  return { rule, removed: true }
}
