import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Context } from '../access/context'
import { agentScope } from '../access/scopes'
import { currentRules } from '../access/sorting'
import { pathIfAny } from '../access/typed-path'
import type { Workspace } from '../project/projects'
import { refresh } from '../sources/refresh'
import { seesPath } from '../store/memory/code-map'
import { PUBLIC } from '../store/memory/privacy'
import { findDefinitions } from './definitions'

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
