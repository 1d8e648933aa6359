import { type Context, requireOwner, workspaceOf } from '../../access/context'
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
  const workspace = workspaceOf(context)
  ensureSorted(workspace)
  const { patterns, followed, allowed } = readRules(workspace.access)
  const { markedAs } = currentRules(workspace)
  const moved = followed
    .filter(([path, from]) => markedAs(path) === from)
    .map(([path, from]) => ({ path, from }))
  return { rules: patterns, moved, defaults: [...DEFAULT_RULES], allowed }
}
