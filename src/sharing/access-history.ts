import { transactionUrl } from '../chain/network-choice'
import type { AuditFilter } from '../store/access/audit'
import type { ShareChange } from '../store/access/share-changes'
import { listChanges } from '../store/access/share-changes'
import { beginChanges } from '../store/access/shares'
import type { Database } from '../store/database'
import { isoTime } from '../text/time'

export type ChangeView = Omit<ShareChange, 'at' | 'endsAt' | 'folder'> & {
  entry: number
  at: string
  path: string
  expiresAt: string | null
  /** The transaction's page, on a network that has an explorer. */
  explorerUrl?: string
}

export type AccessHistory = {
  /** Shares, changes of terms and unshares, newest first. */
  changes: ChangeView[]
  /** The shares that were in force at the end of the period, each by its last change. */
  inForce: ChangeView[]
}

/** Returns who was given what in a period, and who could read when it ended. */
export function accessHistory(
  access: Database,
  { readers, since = 0, until, limit }: AuditFilter & { until: number },
): AccessHistory {
  beginChanges(access)
  const earlier = listChanges(access).filter(
    ({ at, reader }) => at <= until && (readers?.includes(reader) ?? true),
  )
  const latest = new Map(
    earlier.map((each) => [[each.network, each.owner, each.reader, each.folder].join(' '), each]),
  )
  return {
    changes: earlier
      .filter(({ at }) => at >= since)
      .reverse()
      .slice(0, limit)
      .map(toView),
    inForce: [...latest.values()]
      .filter(({ change, endsAt }) => change !== 'unshared' && until < (endsAt ?? Infinity))
      .map(toView),
  }
}

function toView({ at, endsAt, folder, ...change }: ShareChange & { entry: number }): ChangeView {
  const explorerUrl = transactionUrl(change.network, change.transaction ?? null)
  return {
    ...change,
    at: isoTime(at),
    path: folder,
    expiresAt: endsAt === null ? null : isoTime(endsAt),
    ...(explorerUrl && { explorerUrl }),
  }
}
