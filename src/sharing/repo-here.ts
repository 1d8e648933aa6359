import type { LocalContext } from '../access/admit'
import type { NetworkChoice, NetworkFlags } from '../chain/network-choice'
import type { Checkout } from '../project/project'
import { locateRepo } from '../repo/find-repo'
import { networkFor } from './kept-network'

/** Returns the checkout that the context stands in, if it has a memory, for commands that work without one. */
export function repoHere({ machine, cwd, projects }: LocalContext): Checkout | undefined {
  const repo = locateRepo(machine, cwd)
  return repo && projects.has(repo) ? projects.checkout(repo) : undefined
}

/** Returns the network of the repo that the context stands in, even if its databases are deleted or damaged. */
export function repoNetwork(context: LocalContext, flags: NetworkFlags): NetworkChoice {
  const { machine, cwd } = context
  const repo = locateRepo(machine, cwd)
  let checkout: Checkout | undefined
  try {
    checkout = repoHere(context)
  } catch {
    // Revoking from the chain's own lists is the way out of exactly this trouble.
  }
  return networkFor(machine, checkout ?? (repo && { folder: context.projects.folderOf(repo) }), flags)
}
