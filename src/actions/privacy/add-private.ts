import { type Context, requireOwner, workspaceOf } from '../../access/context'
import { agentScope } from '../../access/scopes'
import { currentRules } from '../../access/sorting'
import { toRule } from '../../access/to-rule'
import { SOURCE_KINDS } from '../../reply'
import { findRepo } from '../../repo/find-repo'
import { addRule, listRenames, namesOf } from '../../store/access/rules'
import { countVisible, type KindCounts } from '../../store/memory/counts'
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
  const workspace = workspaceOf(context)
  const hidden = countVisible(agentScope(workspace))
  const added = addRule(workspace.access, rule)
  // Staged renames are looked for only while there is a rule to follow, so the files need another look.
  writeMark(workspace.memory.db, findTree(workspace.memory.db, `worktree:${workspace.repo.root}`), undefined)
  const left = countVisible(agentScope(workspace))
  for (const kind of SOURCE_KINDS) hidden[kind] -= left[kind]
  const { markedAs, ruleFor } = currentRules(workspace)
  const covered = listRenames(workspace.memory.db)
    .map(({ to }) => to)
    .filter((to) => ruleFor(to) === rule)
  const earlier = new Set(covered.flatMap((each) => namesOf(workspace.memory.db, each, 'earlier')))
  return { rule, added, hidden, formerPaths: [...earlier].filter((old) => !markedAs(old)).sort() }
}
