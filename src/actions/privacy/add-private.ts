import { checkoutOf, requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { agentScope } from '../../access/scopes'
import { currentRules } from '../../access/sorting'
import { toRule } from '../../access/to-rule'
import { SOURCE_KINDS } from '../../reply'
import { findRepo } from '../../repo/find-repo'
import { addRule } from '../../store/access/rules'
import { countVisible, type KindCounts } from '../../store/memory/counts'
import { allNamesOf, listRenames } from '../../store/memory/renames'
import { findTree, writeMark } from '../../store/memory/trees'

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
  /** Earlier names of the files that it covers. Commits and branches under those names stay visible. */
  formerPaths: string[]
}

/** Adds a private rule, which acts at once on everything stored. Returns it and what it hid. */
export async function addPrivate(
  context: Context,
  { path }: AddPrivateParameters,
): Promise<AddPrivateResult> {
  requireOwner(context, 'add a private rule')
  const rule = toRule(context, findRepo(context.machine, context.cwd), path)
  const checkout = checkoutOf(context)
  const hidden = countVisible(agentScope(checkout))
  const added = addRule(checkout.access, rule)
  // Staged renames are looked for only while there is a rule to follow, so the files need another look.
  writeMark(checkout.store, findTree(checkout.store, `worktree:${checkout.repo.root}`), undefined)
  const left = countVisible(agentScope(checkout))
  for (const kind of SOURCE_KINDS) hidden[kind] -= left[kind]
  const { markedAs, ruleFor } = currentRules(checkout)
  const covered = listRenames(checkout.store)
    .map(({ to }) => to)
    .filter((to) => ruleFor(to) === rule)
  const earlier = new Set(covered.flatMap((each) => allNamesOf(checkout.store, each, 'earlier')))
  return { rule, added, hidden, formerPaths: [...earlier].filter((old) => !markedAs(old)).sort() }
}
