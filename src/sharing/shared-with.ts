import type { Admitted } from '../access/admit'
import type { Teammate } from '../access/caller'
import { withEveryProject } from '../project/every-project'
import type { Checkout } from '../project/project'
import type { SharedFolder, SharedList } from '../remote/protocol'
import { listShares, type Share } from '../store/access/shares'
import { repoByRepo } from './each-repo'
import { expiryOf } from './expiry'
import { keptNetwork } from './kept-network'
import { type LiveShares, liveShares } from './live-shares'

/** Returns the repos that have ever had a share for a teammate. No other is opened on their account. */
export async function checkoutsSharedWith(
  { machine, projects }: Admitted,
  teammate: Teammate,
): Promise<Checkout[]> {
  const { address: reader, owner, onlyOn, repo: name } = teammate
  const repos = await withEveryProject(machine, (known) =>
    known
      .filter((each) => listShares(each.access, { reader, owner }).length > 0)
      .filter((each) => onlyOn === undefined || keptNetwork(each)?.name === onlyOn)
      .flatMap(({ repo }) => (repo && (name === undefined || repo.name === name) ? [repo] : [])),
  )
  return repos.map((repo) => projects.checkout(repo))
}

/** Returns the folders that a teammate may read right now, each with the salt that lets them check its id. */
export async function foldersSharedWith(context: Admitted, teammate: Teammate): Promise<SharedList> {
  const whose = { reader: teammate.address, owner: teammate.owner }
  const checkouts = await checkoutsSharedWith(context, teammate)
  const tryRepo = repoByRepo<LiveShares>(context, ({ shares }) => shares.length > 0)
  const found = await Promise.all(
    checkouts.map(async (checkout) => ({
      repo: checkout.repo.name,
      live: await tryRepo(checkout, (outOfTime) => Promise.race([liveShares(checkout, whose), outOfTime])),
    })),
  )
  const unanswered = found.filter(({ live }) => !live).map(({ repo }) => repo)
  const folders = found.flatMap(({ repo, live }) =>
    (live?.shares ?? []).map((share) => toSharedFolder(repo, share)),
  )
  return { folders, ...(unanswered.length > 0 && { unanswered }) }
}

function toSharedFolder(repo: string, share: Share): SharedFolder {
  const { folder: path, salt, folderId, network } = share
  return { repo, path, salt, folderId, network, expiresAt: expiryOf(share.expiresAt) }
}
