import type { Context } from '../access/context'
import type { NetworkChoice, NetworkFlags } from '../chain/network-choice'
import { repoFolder } from '../project/folder'
import type { Workspace } from '../project/projects'
import { locateRepo } from '../repo/find-repo'
import { networkFor } from './kept-network'

/** Returns the workspace that the context stands in, if it has a memory, for commands that work without one. */
export function repoHere({ machine, cwd, stores }: Context): Workspace | undefined {
  const repo = locateRepo(machine, cwd)
  return repo && stores.has(repo) ? stores.workspace(repo) : undefined
}

/** Returns the network of the repo that the context stands in, even if its databases are deleted or damaged. */
export function repoNetwork(context: Context, flags: NetworkFlags): NetworkChoice {
  const { machine, cwd } = context
  const repo = locateRepo(machine, cwd)
  let workspace: Workspace | undefined
  try {
    workspace = repoHere(context)
  } catch {
    // Revoking from the chain's own lists is the way out of exactly this trouble.
  }
  return networkFor(machine, workspace ?? (repo && { folder: repoFolder(machine, repo) }), flags)
}
