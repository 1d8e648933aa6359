import type { LocalContext } from '../access/admit'
import { connectForHook } from '../project/open-for-hook'
import type { Checkout } from '../project/project'
import type { Repo } from '../repo/find-repo'

/** Returns a repo's memory for a start hook. Unlike the other hooks, it brings an older format up to date, and follows a moved repo. */
export function openForBrief(
  { machine, projects }: LocalContext,
  repo: Repo,
): (Checkout & { close(): void }) | undefined {
  try {
    const checkout = connectForHook(machine, repo)
    if (checkout) return checkout
  } catch (error) {
    if (!(error instanceof RangeError)) throw error
  }
  return projects.existing(repo) && connectForHook(machine, repo)
}
