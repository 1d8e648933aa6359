import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { agentScope } from '../../access/scopes'
import { currentRules } from '../../access/sorting'
import { findDefinitions } from '../../facts/definitions'
import { seesPath } from '../../store/code-map'
import { PUBLIC } from '../../store/privacy'
import type { Workspace } from '../../store/workspace'
import type { Context } from '../context'
import { refresh } from '../reading/refresh'
import { pathIfAny } from '../typed-path'

/** Returns the path that `about` names, if any. An agent's is not looked for on disk, where private files are. */
export async function subjectPath(
  context: Context,
  workspace: Workspace,
  about: string,
): Promise<string | undefined> {
  const path = pathIfAny(context, workspace.repo, about)
  if (path === undefined) return undefined
  if (/[./\\]/.test(about) && currentRules(workspace).path(path) !== PUBLIC) {
    await refresh(context, workspace)
    // `Cache.key` is a method, though it matches `*.key`.
    return findDefinitions(agentScope(workspace), about).length > 0 ? undefined : path
  }
  if (context.caller.kind === 'owner') return existsSync(join(workspace.repo.root, path)) ? path : undefined
  await refresh(context, workspace)
  return seesPath(agentScope(workspace), path) ? path : undefined
}
