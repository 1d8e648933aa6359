import { CURRENT_EDITION } from '../../edition'
import type { Database } from '../database'
import type { FolderGrant } from '../memory/scope'
import { tipOf } from './hash-chain'
import { appendChange } from './share-changes'

type Hex = `0x${string}`

/**
 * Only an active share is served. A pending one is not yet known to be on the chain; a revoking one has
 * ended here and may still be there.
 */
export type ShareState = 'pending' | 'active' | 'revoking' | 'revoked'

export type ShareKey = { network: string; owner: Hex; reader: Hex; folder: string }

export type ShareTerms = ShareKey &
  FolderGrant & {
    readerName: string | null
    /** Whether the reader is a team, whose members may read. */
    isTeam: boolean
    /** The id of the project that it was made for. */
    project: string
    /** Whether the folder's name was written on the chain. */
    published: boolean
    /** Seconds since the epoch, as on the chain, or null for never. */
    expiresAt: number | null
    sharedAt: number
    /** The same expiry by this machine's clock, in milliseconds. It is sooner if the chain's runs ahead. */
    endsAt: number | null
  }

export type FolderSecret = { salt: Hex; folderId: Hex }
export type Share = ShareTerms & FolderSecret & { state: ShareState }

type Row = Omit<Share, 'sessions' | 'published' | 'formerly' | 'isTeam'> & {
  isTeam: number
  sessions: number
  published: number
  formerly: string
}

const KEY = 'network = :network AND owner = :owner AND reader = :reader AND folder = :folder'
const keyOf = ({ network, owner, reader, folder }: ShareKey): ShareKey => ({ network, owner, reader, folder })

/** Returns the shares, in any state, that have the given values. */
export function listShares(access: Database, { network, owner, reader }: Partial<ShareKey> = {}): Share[] {
  return access
    .all<Row>(
      `SELECT * FROM shares JOIN folders USING (folder)
       WHERE network = coalesce(:network, network) AND owner = coalesce(:owner, owner)
         AND reader = coalesce(:reader, reader) ORDER BY reader, folder, state`,
      { network: network ?? null, owner: owner ?? null, reader: reader ?? null },
    )
    .map((row) => ({
      ...row,
      isTeam: row.isTeam === 1,
      sessions: row.sessions === 1,
      published: row.published === 1,
      formerly: JSON.parse(row.formerly),
    }))
}

/** Returns whether this machine would serve the share now, if the chain agreed. */
export function isInForce({ state, endsAt }: Share, now: number): boolean {
  return state === 'active' && now < (endsAt ?? Infinity)
}

/** Begins the `project` of a share that came from a backup. No repo has such an id, so the share is not served. */
export const RESTORED = 'restored from '

/** Returns whether a share came from a backup, and waits for its owner's word. */
export function isPaused({ state, project }: Share): boolean {
  return (state === 'active' || state === 'pending') && project.startsWith(RESTORED)
}

/** Returns a folder's salt and id, if it was ever shared. */
export function findFolder(access: Database, folder: string): FolderSecret | undefined {
  return access.get('SELECT salt, folderId FROM folders WHERE folder = ?', folder)
}

/** Records the intent to share, before anything is sent. A folder keeps the first salt that it is given. */
export function proposeShare(access: Database, terms: ShareTerms, { salt, folderId }: FolderSecret): void {
  access.run('INSERT OR IGNORE INTO folders VALUES (?, ?, ?)', terms.folder, salt, folderId)
  access.run(
    `INSERT OR REPLACE INTO shares VALUES (:network, :owner, :reader, :folder, 'pending', :readerName, :branch,
       :commits, :sessions, :published, :expiresAt, :sharedAt, :endsAt, :project, :edition, :clone, :lastClone,
       :formerly, :isTeam, :facts)`,
    {
      edition: CURRENT_EDITION,
      facts: 'approved',
      ...terms,
      clone: terms.clone ?? 0,
      lastClone: terms.lastClone ?? 0,
      isTeam: Number(terms.isTeam),
      sessions: Number(terms.sessions),
      published: Number(terms.published),
      formerly: JSON.stringify(terms.formerly ?? []),
    },
  )
}

/** Puts pending terms in force. Does nothing if they were since withdrawn or replaced. */
export function activateShare(access: Database, share: ShareTerms, transaction?: string): void {
  access.write(() => {
    beginChanges(access)
    const { sharedAt } = share
    const before = findActive(access, share)
    const { changes } = access.run(
      `UPDATE OR REPLACE shares SET state = 'active' WHERE ${KEY} AND state = 'pending' AND sharedAt = :sharedAt`,
      { ...keyOf(share), sharedAt },
    )
    const after = changes > 0 && findActive(access, share)
    if (after)
      appendChange(
        access,
        before && isInForce(before, sharedAt) ? 'changed' : 'shared',
        { ...after, transaction },
        sharedAt,
      )
  })
}

/** Forgets pending terms that never reached the chain. */
export function dropPendingShare(access: Database, share: ShareKey): void {
  access.run(`DELETE FROM shares WHERE ${KEY} AND state = 'pending'`, keyOf(share))
}

/** Ends a share on this machine, and any pending terms with it. */
export function revokeShare(access: Database, share: ShareKey, now: number): void {
  access.write(() => {
    beginChanges(access)
    const ended = findActive(access, share)
    access.run(
      `UPDATE OR REPLACE shares SET state = 'revoking' WHERE ${KEY} AND state <> 'revoked'`,
      keyOf(share),
    )
    if (ended) appendChange(access, 'unshared', ended, now)
  })
}

/** Format 1 recorded no changes, so the trail begins with the shares that stand, each from when it was made. */
export function beginChanges(access: Database): void {
  const hasBegun = (): boolean => tipOf(access, 'share_changes').entry > 0
  if (hasBegun()) return
  access.write(() => {
    const standing = hasBegun() ? [] : listShares(access).filter(({ state }) => state === 'active')
    for (const share of standing.sort((a, b) => a.sharedAt - b.sharedAt))
      appendChange(access, 'shared', share, share.sharedAt)
  })
}

function findActive(access: Database, key: ShareKey): Share | undefined {
  return listShares(access, key).find(({ folder, state }) => folder === key.folder && state === 'active')
}

/** Notes whether the chain still holds the grant of a share that has ended here. */
export function noteRevocation(access: Database, share: ShareKey, state: 'revoking' | 'revoked'): void {
  access.run(`UPDATE shares SET state = :state WHERE ${KEY} AND state IN ('revoking', 'revoked')`, {
    ...keyOf(share),
    state,
  })
}
