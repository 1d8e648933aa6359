import { join } from 'node:path'
import { sliceScope } from '../access/scopes'
import type { KnosError } from '../errors'
import { errorCode } from '../errors'
import { HUB_LIMITS } from '../remote/hub/limits'
import type { ReplyOf, RequestOf } from '../remote/hub/routes'
import type { Changes, Manifest } from '../remote/hub/slice-shapes'
import type { ExtraRules } from '../store/memory/hidden-by'
import { hiddenBy } from '../store/memory/hidden-by'
import type { Passage } from '../store/memory/passage'
import { noteResidue } from '../store/memory/residue'
import type { SliceItem } from '../store/memory/slice-item'
import {
  dropItem,
  itemsOutside,
  nameItem,
  openSliceStore,
  passagesOfOrigins,
  scrubSlice,
  sliceSize,
} from '../store/memory/slice-store'
import { hasPassage } from '../store/memory/write-passages'
import { eraseQuestions } from './audit'
import type { Check } from './check'
import { check } from './check'
import { badSlice, checkBatch } from './check-batch'
import type { Hub } from './hub'
import { announce, isOpen } from './hub'
import { lastNumber } from './list-items'
import { eraseSlice } from './prune'
import type { Put } from './put-item'
import { AS_SENT, prepareItem } from './put-item'
import { ownSlices } from './readable'
import { refusal, requireWithin } from './refusal'
import type { Slice, SliceRecord } from './slices'
import { deleteFiles, grantsOf, sliceName, writeSlice } from './slices'

type Hex = `0x${string}`

/** A slice this small is rewritten after any removal. A larger one waits for the daily sweep, unless its owner asks. */
const SMALL_SLICE = 5000

/** Applies a batch whole or not at all. Once it returns, the batch is on the disk. */
export async function takeBatch(hub: Hub, sender: Hex, batch: RequestOf<'batch'>): Promise<ReplyOf<'batch'>> {
  const { manifest } = batch
  const name = sliceName(sender, manifest.place)
  const folders = manifest.grants.map(({ folderId }) => ({ owner: sender, folderId }))
  const checked = await check(hub, sender, { slices: ownSlices(hub, sender), folders, block: batch.block })
  const isWriter = checked.member?.role === 'writer' || checked.member?.role === 'admin'
  // Somebody who has left may still take things out.
  if (!isWriter && !hub.slices.has(name)) {
    if (manifest.grants.length === 0) return {}
    throw refusal('not_writer', 'Only a writer can share with the team.')
  }
  const changes = await checkBatch(hub, sender, batch)
  if (!isWriter && changes.add.length > 0) throw refusal('not_writer', 'Only a writer can add to a slice.')
  requireInStep(hub, name, manifest, checked)

  const known = hub.slices.get(name)
  if (manifest.grants.length === 0) {
    if (known) eraseSlice(hub, { ...known, record: { ...known.record, manifest } })
    return {}
  }
  // Without the team's rules a hub can take nothing in, but it never refuses a removal.
  const takesTerms = isWriter && (changes.add.length > 0 || !known || checked.rules?.hash === manifest.rules)
  if (takesTerms) requireFit(hub, sender, manifest, checked)

  const record: SliceRecord =
    known && !takesTerms
      ? { ...known.record, isAsSent: true, manifest: { ...known.record.manifest, number: manifest.number } }
      : {
          owner: sender,
          manifest,
          isAsSent: true,
          block: checked.block,
          syncedAt: Math.round(hub.machine.now()),
        }
  const puts: Put[] = []
  for (const item of changes.add) puts.push(await prepareItem(hub.team, sender, item))
  // Another batch, or the end of a grant, may have come while this one was made ready.
  if (!isOpen(hub) || hub.slices.get(name) !== known) throw outOfStep()
  requireInStep(hub, name, manifest, checked)

  const path = join(hub.folder, 'slices', `${name}.db`)
  const slice = known ?? { name, path, store: openSliceStore(path), record }
  try {
    writeSlice(slice, record, () => {
      const gone = remove(slice, record, changes)
      add(slice, changes.add, puts, checked.rules?.rules)
      const withdrawn = gone.filter(
        ({ id, kind }) => (changes.erase || kind === 'fact') && !hasPassage(slice.store, id),
      )
      if (withdrawn.length > 0)
        eraseQuestions(
          hub,
          record,
          withdrawn.map(({ id }) => id),
        )
    })
  } catch (error) {
    if (!known) deleteFiles(slice)
    throw errorCode(error).startsWith('SQLITE_CONSTRAINT') ? badSlice('it has something twice') : error
  }
  hub.slices.set(name, slice)
  announce(hub)
  // More removals follow a batch that is full of them.
  const isLast = changes.remove.length < HUB_LIMITS.batchItems
  if (isLast && (changes.erase || sliceSize(slice.store).passages < SMALL_SLICE)) scrubSlice(slice.store)
  return {}
}

function remove(
  { store, record: before }: Slice,
  record: SliceRecord,
  changes: Changes,
): Pick<Passage, 'id' | 'kind'>[] {
  const drop = (keys: readonly string[]): Pick<Passage, 'id' | 'kind'>[] =>
    keys.flatMap((key) => dropItem(store, key))
  const gone = drop([...changes.remove, ...changes.add.map(({ key }) => key)])
  if (JSON.stringify(before.manifest.grants) === JSON.stringify(record.manifest.grants)) return gone
  noteResidue(store)
  // What only the old terms showed goes now, whether or not the sender lives to say so.
  return [...gone, ...drop(itemsOutside(sliceScope(store, grantsOf(record))))]
}

function add(
  { store }: Slice,
  items: readonly SliceItem[],
  puts: readonly Put[],
  rules: ExtraRules | undefined,
): void {
  if (items.length === 0) return
  const origins = puts.map((put) => put({ store, judge: AS_SENT }))
  for (const [at, item] of items.entries()) nameItem(store, item, origins[at] as number)

  if (rules && hiddenBy(store, rules, passagesOfOrigins(store, origins)).length > 0)
    throw badSlice("it has what the team's rules hide")
  const { passages, bytes } = sliceSize(store)
  requireWithin('A slice', passages, HUB_LIMITS.slicePassages, 'passages')
  requireWithin('A slice', bytes, HUB_LIMITS.sliceBytes, 'bytes')
}

function requireInStep(hub: Hub, name: string, manifest: Manifest, { settings }: Check): void {
  if (manifest.hubEpoch !== settings.hubEpoch || manifest.number <= lastNumber(hub, name)) throw outOfStep()
  const record = hub.slices.get(name)?.record
  const number = record?.isAsSent ? record.manifest.number : null
  if (manifest.grants.length > 0 && manifest.after !== number) throw outOfStep()
}

function requireFit(hub: Hub, sender: Hex, manifest: Manifest, { rules, isLive }: Check): void {
  if (!rules) throw refusal('no_rules', "The hub lacks the team's private rules.")
  if (rules.hash !== manifest.rules || !manifest.grants.every(({ folderId }) => isLive(sender, folderId)))
    throw outOfStep()
  const others = ownSlices(hub, sender).filter(({ record }) => record.manifest.place !== manifest.place)
  const folders = others.reduce(
    (sum, { record }) => sum + record.manifest.grants.length,
    manifest.grants.length,
  )
  requireWithin('A member', folders, HUB_LIMITS.folders, 'shared folders')
}

function outOfStep(): KnosError {
  return refusal('out_of_step', 'The batch does not follow from what the hub and the chain have.')
}
