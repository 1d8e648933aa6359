import { existsSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { findWallet } from '../chain/wallet/wallet'
import { KnosError } from '../errors'
import { HUB_FORMAT } from '../hub/hub'
import type { SliceRecord } from '../hub/slices'
import type { Machine } from '../machine'
import { knosHome } from '../machine'
import { closing, insertMissing, isInUse, placeDatabase } from '../store/copy'
import type { Database } from '../store/database'
import { openDatabase } from '../store/database'
import { openSliceStore } from '../store/memory/slice-store'
import { state } from '../store/memory/state'
import { storedPassages } from '../store/memory/word-index'
import type { Row } from '../store/snapshot-file'
import { filesOf } from './contents'
import { mergeReads } from './merge-trails'

/** Throws if a hub that the backup has is running here. It would not see the slices, and might make others in their place. */
export function requireHubsStopped(machine: Machine, staged: string): void {
  if (filesOf(staged, 'hub').some((name) => isInUse(join(knosHome(machine), name))))
    throw new KnosError('store_busy', "A team's hub is running on this machine. Nothing was changed.", {
      hint: 'Stop `knos serve`, restore, and start it again.',
    })
}

/** Restores each hub's trail, and the slices that this machine neither has nor has erased. Returns how many those were. */
export function restoreHubs(machine: Machine, staged: string, isPurged: (text: string) => boolean): number {
  const home = knosHome(machine)
  for (const name of filesOf(staged, 'hub'))
    if (!placeDatabase(join(staged, name), join(home, name)))
      withHub(join(staged, name), (copy) => withHub(join(home, name), (hub) => mergeHub(hub, copy)))

  const wallet = findWallet(machine)?.address
  const isWanted = (name: string): boolean =>
    closing(openSliceStore(join(staged, name)), (slice) => {
      const record = state.get<SliceRecord>(slice, 'slice')
      if (!record || record.manifest.number <= erasedAt(join(home, name))) return false
      // This machine knows the purges of its own wallet only. It sends that slice again, without the text.
      if (record.owner !== wallet) return true
      for (const { text } of storedPassages(slice, "p.kind <> 'symbol'")) if (isPurged(text)) return false
      return true
    })
  return filesOf(staged, 'slice').filter(
    (name) =>
      !existsSync(join(home, name)) && isWanted(name) && placeDatabase(join(staged, name), join(home, name)),
  ).length
}

function mergeHub(hub: Database, copy: Database): void {
  hub.write(() => {
    // A question goes when the slice that answered it does, and this hub may have erased that.
    mergeReads(hub, copy, false)
    insertMissing(hub, 'notices', copy.all<Row>('SELECT * FROM notices'))
    for (const row of copy.all<Row>('SELECT * FROM erased'))
      hub.run(
        'INSERT INTO erased VALUES (:slice, :number) ON CONFLICT DO UPDATE SET number = max(number, :number)',
        row,
      )
  })
}

/** Returns the number of the manifest at which the slice of this path was erased, or 0. */
function erasedAt(path: string): number {
  const query = 'SELECT number FROM erased WHERE slice = ?'
  return (
    withHub(join(dirname(dirname(path)), 'hub.db'), (hub) =>
      hub.value<number>(query, basename(path, '.db')),
    ) ?? 0
  )
}

function withHub<Result>(path: string, work: (hub: Database) => Result): Result {
  return closing(openDatabase(path, HUB_FORMAT), work)
}
