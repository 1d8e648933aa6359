import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { agentScope } from '../../access/scopes'
import { currentRules } from '../../access/sorting'
import { toRule } from '../../access/to-rule'
import { requireRepo } from '../../project/require-repo'
import { SOURCE_KINDS } from '../../reply'
import { erasedSource, followedSource, wasRead } from '../../sources/catch-up'
import { judgedCheckout, readSources } from '../../sources/refresh'
import { addRule, readRules } from '../../store/access/rules'
import { countVisible, type KindCounts } from '../../store/memory/counts'

export type AddPrivateParameters = {
  /** A path, or a pattern in gitignore syntax. Start it with `!` to exempt something. */
  path: string
}

export type AddPrivateResult = {
  rule: string
  /** False if the rule was there already. */
  added: boolean
  /** How much that agents could see is now hidden from them; negative for an exemption. */
  hidden: KindCounts
  /** Other names that its files have had. They are private with it, and so is any file that has one now. */
  formerPaths: string[]
}

/** Adds a private rule, which acts at once on everything stored. Returns it and what it hid. */
export async function addPrivate(
  context: Context,
  { path }: AddPrivateParameters,
): Promise<AddPrivateResult> {
  requireOwner(context, 'add a private rule')
  const rule = toRule(context, requireRepo(context.machine, context.cwd), path)
  const checkout = await judgedCheckout(context)
  const hidden = countVisible(agentScope(checkout))
  const added = addRule(checkout.access, rule)
  // Done now, so that the next question need not.
  if (wasRead(checkout)) await readSources(context, checkout, [followedSource, erasedSource])
  const left = countVisible(agentScope(checkout))
  for (const kind of SOURCE_KINDS) hidden[kind] -= left[kind]
  const { markedAs, ruleFor } = currentRules(checkout)
  const formerPaths = readRules(checkout.access)
    .followed.filter(
      ([path, marked]) => path !== marked && markedAs(path) === marked && ruleFor(marked) === rule,
    )
    .map(([path]) => path)
  return { rule, added, hidden, formerPaths }
}
