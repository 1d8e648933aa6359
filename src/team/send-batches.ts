import { setTimeout as sleep } from 'node:timers/promises'
import type { Context } from '../access/context'
import { teammateScope } from '../access/scopes'
import { errorCode } from '../errors'
import type { Machine } from '../machine'
import { callHub } from '../remote/hub/call-hub'
import { HUB_LIMITS } from '../remote/hub/limits'
import type { ReplyOf, RequestOf } from '../remote/hub/routes'
import { signStatement } from '../remote/hub/signatures'
import type { Manifest } from '../remote/hub/slice-shapes'
import { Changes } from '../remote/hub/slice-shapes'
import { keptAccount } from '../remote/kept-account'
import type { Pin } from '../sharing/teams/team-cache'
import type { Team } from '../sharing/teams/team-records'
import { sha256 } from '../text/sha256'
import { SECOND } from '../text/time'
import type { LastSync, Ledger, LedgerHead, LedgerItem } from './ledger'
import type { SlicePlan } from './plan-slice'
import type { Entry, SliceSource, UnsignedItem } from './slice-items'
import { readItem } from './slice-items'

/** The hub that a slice is going to, and what every batch's manifest says. */
export type Destination = {
  machine: Machine
  team: Team
  pin: Pin
  /** Where the grants were seen on the chain. */
  block: number
  terms: Omit<Manifest, 'number' | 'after' | 'changes'>
  signal: AbortSignal | undefined
}

export type Counts = { sent: number; removed: number }

export type Sender = {
  /** Makes the ledger what the hub says that it has. */
  relist(): Promise<void>
  /** Sends removals, and then additions. After each batch the ledger is true, so it can be cut off at any point. */
  send(source: SliceSource, plan: SlicePlan, planSince: (last: LastSync) => Promise<SlicePlan>): Promise<void>
  /** Has the hub erase a slice that is left with no grant. */
  erase(): Promise<void>
}

/** Well under the limits, so that a batch holds up the hub's readers only briefly. */
const BATCH = { bytes: 500_000, items: 200 }
const RATE_PAUSE_MS = 5 * SECOND
const RATE_PAUSES = 14

export function senderTo(
  to: Destination,
  ledger: Ledger,
  rules: string,
  counts: Counts,
  { onNotice, onProgress }: Context,
): Sender {
  const { machine, team, pin, block, terms, signal } = to
  const { place, grants } = terms
  const folders = grants.map(({ folderId }) => folderId)
  const head = (): LedgerHead => ({ number: null, sent: null, folders, ...ledger.head(), place, rules })
  let last = head().number ?? 0

  async function call<Name extends 'items' | 'batch'>(
    route: Name,
    request: RequestOf<Name>,
  ): Promise<ReplyOf<Name>> {
    for (let pauses = 0; ; pauses++) {
      try {
        return (await callHub(machine, team, route, request, { pin, signal })).reply
      } catch (error) {
        if (errorCode(error) !== 'rate_limited' || pauses === RATE_PAUSES) throw error
        await sleep(RATE_PAUSE_MS, undefined, { signal })
      }
    }
  }

  async function post(changes: Changes): Promise<void> {
    const text = JSON.stringify(changes)
    // By the clock, so that a number is not used twice even if the ledger is lost.
    last = Math.max(last + 1, Math.floor(machine.now()))
    const manifest = { ...terms, number: last, after: head().number, changes: sha256(text) }
    const signature = await signStatement(keptAccount(machine), {
      kind: 'Manifest',
      team: team.address,
      value: manifest,
    })
    const added = changes.add.map(({ key, digest, kind }) => ({ key, digest, kind }))
    // From here on the hub may have them, so a removal must be sent even if no reply comes.
    if (added.length > 0)
      ledger.note({ ...head(), folders }, { put: added.map((item) => ({ ...item, digest: '' })) })
    await call('batch', { manifest, signature, changes: text, block })
    ledger.note({ ...head(), folders, number: manifest.number }, { put: added, drop: changes.remove })
  }

  async function remove({ remove: items, erase, hasNewTerms }: SlicePlan): Promise<void> {
    if (items.length === 0 && !erase && !hasNewTerms) return
    // The last batch is never full, which is how the hub knows it.
    for (let from = 0; from <= items.length; from += HUB_LIMITS.batchItems) {
      const keys = items.slice(from, from + HUB_LIMITS.batchItems).map(({ key }) => key)
      await post({ remove: keys, add: [], erase })
      counts.removed += keys.length
    }
  }

  return {
    async relist(): Promise<void> {
      const items: LedgerItem[] = []
      for (;;) {
        const page = await call('items', { place, after: items.at(-1)?.key ?? '' })
        last = Math.max(last, page.last)
        for (const item of page.items) items.push(item)
        if (page.items.length === 0)
          return ledger.note({ ...head(), number: page.number, sent: null }, { put: items, replace: true })
      }
    },

    async send(source, plan, planSince): Promise<void> {
      await remove(plan)
      let { sent } = plan
      // The next to go is last, so that taking a batch does not copy the rest.
      let waiting = plan.add.toReversed()
      for (let done = 0; waiting.length > 0; ) {
        // A long sync must not hold up a removal or a new fact.
        const news = await planSince(sent)
        await remove(news)
        sent = news.sent
        const fresh = new Set(news.add.map(({ key }) => key))
        if (fresh.size > 0)
          waiting = [...waiting.filter(({ key }) => !fresh.has(key)), ...news.add.toReversed()]

        const { items, taken, unfit } = nextBatch(source, waiting.slice(-BATCH.items).reverse())
        for (const { kind } of unfit) onNotice(`One ${kind} is past what a hub takes, and was left out.`)
        await post({
          remove: [],
          add: await Promise.all(items.map((item) => signed(to, item))),
          erase: false,
        })
        counts.sent += items.length
        waiting.length -= taken
        done += taken
        onProgress({ verb: 'Sending', stage: `to ${team.name}`, done, total: done + waiting.length })
      }
      ledger.note({ ...head(), sent })
    },

    async erase(): Promise<void> {
      await post({ remove: [], add: [], erase: true })
      ledger.erase()
    },
  }
}

/** Reads through a new gate each time, so that what is made private during a long sync is not sent. */
function nextBatch(
  source: SliceSource,
  entries: readonly Entry[],
): { items: UnsignedItem[]; taken: number; unfit: UnsignedItem[] } {
  const scope = teammateScope(source.project, source.grants)
  const batch = { items: [] as UnsignedItem[], taken: 0, unfit: [] as UnsignedItem[] }
  let bytes = 0
  for (const { origin } of entries) {
    if (bytes >= BATCH.bytes) break
    batch.taken++
    const item = readItem(source, scope, origin)
    if (!item) continue
    // Changes travel as JSON within JSON.
    const size = Buffer.byteLength(JSON.stringify(JSON.stringify(item)))
    const fits =
      size < HUB_LIMITS.batchBytes - 2 * BATCH.bytes &&
      Changes.shape.add.safeParse([{ ...item, signature: '0x00' }]).success
    batch[fits ? 'items' : 'unfit'].push(item)
    bytes += size
  }
  return batch
}

async function signed({ machine, team }: Destination, item: UnsignedItem): Promise<Changes['add'][number]> {
  if (item.kind !== 'fact') return item as Changes['add'][number]
  return {
    ...item,
    signature: await signStatement(keptAccount(machine), {
      kind: 'Fact',
      team: team.address,
      value: item.fact,
    }),
  }
}
