import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { LocalContext } from '../access/admit'
import { agentScope } from '../access/scopes'
import { currentRules } from '../access/sorting'
import { pathIfAny } from '../access/typed-path'
import type { Checkout } from '../project/project'
import { refresh } from '../sources/refresh'
import { seesPath } from '../store/memory/code-map'
import { PUBLIC } from '../store/memory/privacy'
import { findDefinitions } from './definitions'

/** Returns the path that `about` names, if any. An agent's is not looked for on disk, where private files are. */
export async function subjectPath(
  context: LocalContext,
  checkout: Checkout,
  about: string,
): Promise<string | undefined> {
  const path = pathIfAny(context, checkout.repo, about)
  if (path === undefined) return undefined
  if (/[./\\]/.test(about) && currentRules(checkout).path(path) !== PUBLIC) {
    await refresh(context, checkout)
    // `Cache.key` is a method, though it matches `*.key`.
    return findDefinitions(agentScope(checkout), about).length > 0 ? undefined : path
  }
  if (context.caller.kind === 'owner') return existsSync(join(checkout.repo.root, path)) ? path : undefined
  await refresh(context, checkout)
  return seesPath(agentScope(checkout), path) ? path : undefined
}
