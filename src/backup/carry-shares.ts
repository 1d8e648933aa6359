import { findClone } from '../project/clones'
import type { Project } from '../project/project'
import { keepNetwork, keptNetwork } from '../sharing/kept-network'
import type { Share } from '../store/access/shares'
import { findFolder, isPaused, listShares, RESTORED } from '../store/access/shares'
import { insertMissing } from '../store/copy'
import type { Database } from '../store/database'
import { nameInClone, storeOfClone } from '../store/memory/clone-store'
import { settings } from '../store/settings'
import type { Row } from '../store/snapshot-file'
import { insertRow } from '../store/snapshot-file'
import { mergeShareChanges } from './merge-trails'

// A backup cannot know what was unshared, narrowed or made private after it. So its shares come back paused.

/** Matches one share, as `one_share` tells them apart. */
const THAT_SHARE = `network = :network AND owner = :owner AND reader = :reader AND folder = :folder
  AND (state = 'pending') = (:state = 'pending')`

/** Changes some columns of a share, unless it has been ended or made again since it was read. */
export function amendShare(access: Database, share: Share, columns: Row): boolean {
  const { network, owner, reader, folder, state, sharedAt } = share
  const changes = Object.keys(columns).map((name) => `${name} = :new_${name}`)
  const values = Object.fromEntries(Object.entries(columns).map(([name, value]) => [`new_${name}`, value]))
  const query = `UPDATE shares SET ${changes.join()} WHERE ${THAT_SHARE} AND state = :state AND sharedAt = :sharedAt`
  return access.run(query, { network, owner, reader, folder, state, sharedAt, ...values }).changes > 0
}

/** Pauses every share in the copy of a project. Each notes the origin of the clone that it served. */
export function pauseShares({ store, access }: Project): void {
  access.write(() => {
    for (const share of listShares(access).filter((each) => !isPaused(each))) {
      const identity = nameInClone(storeOfClone(store, share.clone), 'identity')
      // One that was suspended because another history took its repo's place must stay so.
      const wasServed = share.project === (settings.get<{ id: string }>(access, identity)?.id ?? '')
      const origin = findClone(access, share.clone ?? 0)?.origin ?? ''
      amendShare(access, share, { project: wasServed ? RESTORED + origin : crypto.randomUUID() })
    }
  })
}

/**
 * Brings a backup's paused shares to a project that is already here. What has ended on either side stays
 * ended, and otherwise the later terms stand. Returns those that cannot be recorded, because this machine has
 * shared the same folder under another salt.
 */
export function carryShares(target: Project, source: Project): Share[] {
  const { access } = target
  const network = keptNetwork(source)
  if (network && !keptNetwork(target)) keepNetwork(target, network)
  return access.write(() => {
    mergeShareChanges(access, source.access)
    for (const table of ['folders', 'watches'])
      insertMissing(access, table, source.access.all<Row>(`SELECT * FROM ${table}`))
    const shares = listShares(source.access)
    const fits = ({ folder, folderId }: Share): boolean => findFolder(access, folder)?.folderId === folderId
    for (const share of shares.filter(fits)) carryShare(access, source.access, share)
    return shares.filter((share) => !fits(share) && share.state !== 'revoked')
  })
}

function carryShare(target: Database, source: Database, share: Share): void {
  const { network, owner, reader, folder, state, sharedAt } = share
  const here = listShares(target, share).filter((each) => each.folder === folder)
  if (hasEnded(share) && here.length > 0) {
    for (const each of here)
      if (each.state === 'active' && each.sharedAt <= sharedAt) amendShare(target, each, { state })
    return
  }
  if (here.some((each) => hasEnded(each) || each.sharedAt >= sharedAt)) return
  const key = { network, owner, reader, folder, state }
  const row = source.get<Row>(`SELECT * FROM shares WHERE ${THAT_SHARE}`, key)
  // Its numbers for clones mean other things here, so it shows no fact or session until it is made again.
  insertRow(target, 'shares', { ...row, lastClone: -1 })
}

function hasEnded({ state }: Share): boolean {
  return state === 'revoking' || state === 'revoked'
}
