import type { SaleStatus } from '../market/on-sale'
import { salesStatus } from '../market/on-sale'
import type { Checkout } from '../project/project'
import { type Joined, joinedFolders } from '../remote/joined-folders'
import { listBranches } from '../repo/branches'
import { isInForce, isPaused, listShares, type Share } from '../store/access/shares'
import type { FolderGrant } from '../store/memory/scope'
import { DAY } from '../text/time'
import { endOf } from './expiry'
import { keptNetwork } from './kept-network'
import type { ShownState } from './suspension'
import { shownState, suspensionIn } from './suspension'
import type { TeamNews } from './teams/newcomers'

export type ShareStatus = Omit<FolderGrant, 'folder' | 'formerly'> & {
  path: string
  folderId: string
  reader: string
  readerName: string | null
  network: string
  state: ShownState | 'expired'
  /** Present if it is suspended only until `resumeShares`, having come from a backup. */
  paused?: true
  expiresAt: string | null
  /** What needs doing, if anything. */
  warning: string | null
}

export type SharingStatus = {
  network: string | null
  shares: ShareStatus[]
  sales: SaleStatus[]
  joined: Joined[]
  /** The teams that something is shared with. */
  teams: TeamNews[]
}

export type SharingStatusOptions = {
  /** False leaves `teams` empty, for a caller that will not show it: a new member is named only once. */
  teamNews?: boolean | undefined
}

/** Returns the shares as this machine has recorded them. The chain is asked only who is new in a team. */
export async function sharingStatus(
  checkout: Checkout,
  { teamNews = true }: SharingStatusOptions = {},
): Promise<SharingStatus> {
  const network = keptNetwork(checkout)?.name ?? null
  const now = checkout.machine.now()
  const recorded = listShares(checkout.access).filter(({ state }) => state !== 'revoked')
  const branches = recorded.length > 0 ? await listBranches(checkout.repo) : new Map<string, string>()
  const suspension = recorded.length > 0 ? await suspensionIn(checkout) : undefined
  const shares = recorded.map((share): ShareStatus => {
    const { folder: path, folderId, reader, readerName, branch, commits, sessions, facts } = share
    const left = (share.endsAt ?? Infinity) - now
    const state = share.state === 'active' && left <= 0 ? 'expired' : shownState(share, suspension)
    const warning =
      (state === 'suspended' && suspension?.(share)) || warningFor(share, network, left, branches.has(branch))
    return {
      path,
      folderId,
      reader,
      readerName,
      network: share.network,
      state,
      ...(share.isTeam && { isTeam: true }),
      ...(state === 'suspended' && isPaused(share) && { paused: true }),
      branch,
      commits,
      sessions,
      facts,
      expiresAt: endOf(share),
      warning,
    }
  })
  const withTeams = recorded.filter(
    (share) => share.isTeam && share.network === network && isInForce(share, now),
  )
  const teams =
    teamNews && withTeams.length > 0
      ? await (await import('./teams/newcomers')).teamNews(checkout, withTeams)
      : []
  return {
    network,
    shares,
    teams,
    sales: await salesStatus(checkout),
    joined: joinedFolders(checkout.machine),
  }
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
  if (left <= 0) return 'It has expired. Share it again with --for, or unshare it.'
  if (!hasBranch)
    return `Its branch ${branch} is gone, so no file or commit is served. Share it again with --branch.`
  return left <= DAY ? 'It expires within a day. Share it again with --for to renew it.' : null
}
