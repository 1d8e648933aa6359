import { sliceScope } from '../access/scopes'
import { unlessDiskRefuses } from '../errors'
import { hiddenBy } from '../store/memory/hidden-by'
import { noteResidue } from '../store/memory/residue'
import { dropItem, itemsOutside, itemsWith, scrubSlice } from '../store/memory/slice-store'
import { eraseQuestions } from './audit'
import { pruneClaims } from './claim-table'
import type { Hub, HubRules } from './hub'
import { announce } from './hub'
import type { Slice, SliceRecord } from './slices'
import { deleteFiles, grantsOf, writeSlice } from './slices'

type Hex = `0x${string}`

export function eraseSlice(hub: Hub, slice: Slice): void {
  hub.slices.delete(slice.name)
  deleteFiles(slice)
  pruneClaims(hub)
  announce(hub)
  unlessDiskRefuses(() => {
    hub.database.run('INSERT OR REPLACE INTO erased VALUES (?, ?)', slice.name, slice.record.manifest.number)
    eraseQuestions(hub, slice.record)
  })
}

/** Erases what only some grants showed, now that the chain has ended them. */
export function dropGrants(hub: Hub, slice: Slice, ended: readonly Hex[]): void {
  const { manifest } = slice.record
  const grants = manifest.grants.filter(({ folderId }) => !ended.includes(folderId))
  const record = { ...slice.record, manifest: { ...manifest, grants } }
  if (grants.length === 0) eraseSlice(hub, slice)
  else takeOut(hub, slice, record, itemsOutside(sliceScope(slice.store, grantsOf(record))))
}

/** Erases what the team's rules hide from a slice that was made under others. */
export function applyRules(hub: Hub, slice: Slice, { hash, rules }: HubRules): void {
  const { store, record } = slice
  if (record.manifest.rules === hash) return
  const hidden = rules ? itemsWith(store, hiddenBy(store, rules)) : []
  takeOut(hub, slice, { ...record, manifest: { ...record.manifest, rules: hash } }, hidden)
}

function takeOut(hub: Hub, slice: Slice, record: SliceRecord, keys: readonly string[]): void {
  writeSlice(slice, { ...record, isAsSent: false }, () => {
    const gone = keys.flatMap((key) => dropItem(slice.store, key))
    eraseQuestions(
      hub,
      record,
      gone.map(({ id }) => id),
    )
    // The manifest that is replaced may name a folder.
    if (record.manifest.grants !== slice.record.manifest.grants) noteResidue(slice.store)
  })
  pruneClaims(hub)
  announce(hub)
  scrubSlice(slice.store)
}
