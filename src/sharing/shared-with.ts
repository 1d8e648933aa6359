import type { Context, Teammate } from '../access/context'
import { withEveryRepo } from '../project/every-project'
import type { Workspace } from '../project/projects'
import type { SharedFolder } from '../remote/protocol'
import { listShares } from '../store/access/shares'
import { expiryOf } from './expiry'
import { keptNetwork } from './kept-network'
import { liveShares } from './live-shares'

/** Returns the repos that have ever had a share for a teammate. No other is opened on their account. */
export async function workspacesSharedWith(
  { machine, stores }: Context,
  teammate: Teammate,
): Promise<Workspace[]> {
  const { address: reader, owner, onlyOn, repo: name } = teammate
  const repos = await withEveryRepo(machine, (known) =>
    known
      .filter((each) => listShares(each.access, { reader, owner }).length > 0)
      .filter((each) => onlyOn === undefined || keptNetwork(each)?.name === onlyOn)
      .flatMap(({ repo }) => (repo && (name === undefined || repo.name === name) ? [repo] : [])),
  )
  return repos.map((repo) => stores.workspace(repo))
}

/** Returns the folders that a teammate may read right now, each with the salt that lets them check its id. */
export async function foldersSharedWith(context: Context, teammate: Teammate): Promise<SharedFolder[]> {
  const folders: SharedFolder[] = []
  for (const workspace of await workspacesSharedWith(context, teammate)) {
    const { shares } = await liveShares(workspace, { reader: teammate.address, owner: teammate.owner })
    for (const { folder: path, salt, folderId, network, expiresAt } of shares)
      folders.push({
        repo: workspace.repo.name,
        path,
        salt,
        folderId,
        network,
        expiresAt: expiryOf(expiresAt),
      })
  }
  return folders
}
