import { existsSync, readdirSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { Manifest, SliceGrant } from '../remote/hub/slice-shapes'
import { deleteIfDamaged } from '../store/delete-if-damaged'
import type { FolderGrant } from '../store/memory/scope'
import { openSliceStore } from '../store/memory/slice-store'
import { state } from '../store/memory/state'
import type { Store } from '../store/memory/store'
import { removeOrphanedWal } from '../store/memory/store'
import { ensureIndexed } from '../store/memory/word-index'
import { sha256 } from '../text/sha256'

type Hex = `0x${string}`

/** What a hub knows of a slice besides its items. It is written in the same transaction as they are. */
export type SliceRecord = {
  owner: Hex
  manifest: Manifest
  /** False once the hub itself has taken something out, so that the owner's next batch does not fit. */
  isAsSent: boolean
  /** The block at which its grants were seen. An older answer is no reason to erase anything. */
  block: number
  syncedAt: number
}

/** What one owner shares of one project, from one machine. Each has a file of its own. */
export type Slice = { name: string; path: string; store: Store; record: SliceRecord }

const RECORD = 'slice'

export function sliceName(owner: string, place: string): string {
  return sha256(`${owner} ${place}`).slice(0, 32)
}

/** Returns the slices in a folder. One whose first batch never landed is deleted. */
export function openSlices(folder: string, onNotice: (notice: string) => void): Map<string, Slice> {
  const slices = new Map<string, Slice>()
  for (const file of existsSync(folder) ? readdirSync(folder).filter((each) => each.endsWith('.db')) : []) {
    const [name, path] = [basename(file, '.db'), join(folder, file)]
    try {
      const store = openSliceStore(path)
      const record = state.get<SliceRecord>(store, RECORD)
      if (record) {
        ensureIndexed(store)
        slices.set(name, { name, path, store, record })
      } else deleteFiles({ path, store })
    } catch (error) {
      // Set aside, it would keep what its owner later takes back.
      if (!deleteIfDamaged(path, error)) throw error
      onNotice(
        `${path} was damaged, and is deleted. If its owner is still a member, they will send it again.`,
      )
    }
  }
  return slices
}

/** Runs `work` and stores the record that it goes with, all or nothing. */
export function writeSlice(slice: Slice, record: SliceRecord, work: () => void): void {
  slice.store.write(() => {
    ensureIndexed(slice.store)
    work()
    state.set(slice.store, RECORD, record)
  })
  slice.record = record
}

export function deleteFiles({ path, store }: Pick<Slice, 'path' | 'store'>): void {
  store.close()
  rmSync(path, { force: true })
  removeOrphanedWal(path)
}

/** Returns a manifest's grants as the gate takes them. */
export function grantsOf({ manifest }: SliceRecord): (SliceGrant & FolderGrant)[] {
  return manifest.grants.map((grant) => ({ ...grant, isTeam: true }))
}
