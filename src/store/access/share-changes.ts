import type { Database } from '../database'
import type { FolderGrant } from '../memory/scope'
import { settings } from '../settings'
import type { AuditFault, Link } from './hash-chain'
import { faultsIn, hashParts, tipOf } from './hash-chain'

type Terms = FolderGrant & {
  network: string
  owner: string
  reader: string
  readerName: string | null
  isTeam: boolean
  endsAt: number | null
  /** The one that made the grant, if one was sent and its command saw it land. */
  transaction?: string | undefined
}

/** A share that came into force, got new terms or was ended, with the terms that it then had. */
export type ShareChange = Terms & {
  change: 'shared' | 'changed' | 'unshared'
  at: number
}

type Row = Link & { change: string }

/** Adds a change to the trail. Call it inside the write that makes the change. */
export function appendChange(
  access: Database,
  change: ShareChange['change'],
  share: Terms,
  at: number,
): void {
  const { network, owner, reader, folder, readerName, isTeam, branch, commits, sessions, facts, endsAt } =
    share
  const terms = {
    readerName,
    isTeam,
    branch,
    commits,
    sessions,
    facts,
    endsAt,
    transaction: share.transaction,
  }
  const json = JSON.stringify({ change, at: Math.round(at), network, owner, reader, folder, ...terms })
  const tip = tipOf(access, 'share_changes')
  const link = { entry: tip.entry + 1, hash: hashParts(tip.hash, json) }
  access.run('INSERT INTO share_changes VALUES (?, ?, ?)', link.entry, json, link.hash)
  settings.set(access, 'share_changes', link)
}

/** Returns every change, oldest first. */
export function listChanges(access: Database): (ShareChange & { entry: number })[] {
  return access
    .all<Row>('SELECT entry, change FROM share_changes ORDER BY entry')
    .map(({ entry, change }) => ({ entry, ...JSON.parse(change) }))
}

/** Returns every change that was edited or removed. */
export function checkChanges(access: Database): AuditFault[] {
  return faultsIn<Row>(
    access,
    'share_changes',
    ({ change, hash }, previous) => hashParts(previous, change) === hash,
  )
}
