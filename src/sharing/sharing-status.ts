import type { Workspace } from '../project/projects'
import { type Joined, joinedFolders } from '../remote/joined-folders'
import { listBranches } from '../repo/branches'
import { listShares, type Share, type ShareState } from '../store/access/shares'
import type { FolderGrant } from '../store/memory/scope'
import { DAY } from '../text/time'
import { expiryOf } from './expiry'
import { keptNetwork } from './kept-network'

export type ShareStatus = Omit<FolderGrant, 'folder'> & {
  path: string
  folderId: string
  reader: string
  readerName: string | null
  network: string
  state: ShareState | 'expired'
  expiresAt: string | null
  /** What needs doing, if anything. */
  warning: string | null
}

export type SharingStatus = { network: string | null; shares: ShareStatus[]; joined: Joined[] }

/** Returns the shares as this machine has recorded them. `grants` is what asks the chain. */
export async function sharingStatus(workspace: Workspace): Promise<SharingStatus> {
  const network = keptNetwork(workspace)?.name ?? null
  const now = workspace.machine.now()
  const recorded = listShares(workspace.access).filter(({ state }) => state !== 'revoked')
  const branches = recorded.length > 0 ? await listBranches(workspace.repo) : new Map<string, string>()
  const shares = recorded.map((share): ShareStatus => {
    const { folder: path, folderId, reader, readerName, branch, commits, sessions, expiresAt } = share
    const left = (share.endsAt ?? Infinity) - now
    const state = share.state === 'active' && left <= 0 ? 'expired' : share.state
    const warning = warningFor(share, network, left, branches.has(branch))
    return {
      path,
      folderId,
      reader,
      readerName,
      network: share.network,
      state,
      branch,
      commits,
      sessions,
      expiresAt: expiryOf(expiresAt),
      warning,
    }
  })
  return { network, shares, joined: joinedFolders(workspace.machine) }
}

function warningFor(
  { state, network, branch }: Share,
  kept: string | null,
  left: number,
  hasBranch: boolean,
): string | null {
  if (state === 'revoking')
    return `Reads have stopped, but ${network} may still show it. Run \`knos unshare\` again.`
  if (network !== kept) return `It was made on ${network}, which this repo has left. Share it again.`
  if (state === 'pending') return 'Its transaction is not settled. Run `knos grants`, or share it again.'
  if (left <= 0) return 'It has expired. Share it again, or unshare it.'
  if (!hasBranch) return `Its branch ${branch} is gone, so no file or commit is served. Share it again.`
  return left <= DAY ? 'It expires within a day. Share it again to renew it.' : null
}
