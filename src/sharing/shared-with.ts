import type { Admitted } from '../access/admit'
import type { Teammate } from '../access/caller'
import { withEveryProject } from '../project/every-project'
import type { Checkout } from '../project/project'
import type { SharedFolder } from '../remote/protocol'
import { listShares } from '../store/access/shares'
import { expiryOf } from './expiry'
import { keptNetwork } from './kept-network'
import { liveShares } from './live-shares'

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
export async function foldersSharedWith(context: Admitted, teammate: Teammate): Promise<SharedFolder[]> {
  const folders: SharedFolder[] = []
  for (const checkout of await checkoutsSharedWith(context, teammate)) {
    const { shares } = await liveShares(checkout, { reader: teammate.address, owner: teammate.owner })
    for (const { folder: path, salt, folderId, network, expiresAt } of shares)
      folders.push({
        repo: checkout.repo.name,
        path,
        salt,
        folderId,
        network,
        expiresAt: expiryOf(expiresAt),
      })
  }
  return folders
}
