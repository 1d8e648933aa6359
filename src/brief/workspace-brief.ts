import { relative } from 'node:path'
import type { LocalContext } from '../access/admit'
import type { Context } from '../access/context'
import { byLatestSession, standsBelow } from '../access/in-workspace'
import { workspaceFor } from '../access/workspace-scopes'
import type { Checkout } from '../project/project'
import type { Repo } from '../repo/find-repo'
import { realPath } from '../repo/find-repo'
import { printable } from '../text/printable'
/** Returns the repo whose brief stands for a workspace, in the folder above it: the one with the latest session. */
export function latestRepoBelow(context: LocalContext): Repo | undefined {
  return byLatestSession(standsBelow(context))[0]?.checkout.repo
}

/** Returns the sentence that names a checkout's sibling repos, each by the way to it from `from`. */
export function describeWorkspace(context: Context, checkout: Checkout, from: string): string | undefined {
  const workspace = workspaceFor(context, checkout)
  const siblings = (workspace?.members ?? []).flatMap(({ folder, repo }) =>
    repo && folder !== checkout.folder ? [repo] : [],
  )
  if (!workspace || siblings.length === 0) return undefined
  const named = siblings.map(({ name, root }) => {
    const way = relative(realPath(from) ?? from, root)
    return way === name ? name : `${name} (${way})`
  })
  return printable(
    `It is in workspace ${workspace.name} with ${named.join(', ')}, and a search covers them all.`,
  )
}
