import { setImmediate } from 'node:timers/promises'
import { teammateScope } from '../access/scopes'
import type { Project } from '../project/project'
import { countPurgeMarks } from '../store/access/purged'
import { factsChangedSince, isSuperseded, stampsOf } from '../store/memory/changes'
import { listFactsAmong, listOrigins } from '../store/memory/list-slice'
import type { ItemKind } from '../store/memory/slice-item'
import { sha256 } from '../text/sha256'
import type { LastSync, Ledger, LedgerItem } from './ledger'
import type { Entry } from './slice-items'
import { entriesOf, keyOfItem } from './slice-items'
import type { Terms } from './slice-terms'
import { digestOfTerms, sourceOf } from './slice-terms'

/** What to send so that a hub has just what the gate shows now. */
export type SlicePlan = {
  remove: LedgerItem[]
  add: Entry[]
  /** Those of the removals that take something back, as against a file that the branch has moved on from. */
  withdrawn: LedgerItem[]
  /** Whether the hub must rewrite the slice at once. */
  erase: boolean
  /** Whether the hub has other terms. */
  hasNewTerms: boolean
  /** What to note once it is all sent. */
  sent: LastSync
}

/** Facts first, so that what people learned does not wait behind a large repo. */
const KINDS: readonly ItemKind[] = ['fact', 'session', 'file', 'commit']

export type PlanOptions = {
  /** Compare everything, and not only what may have changed since `last`. */
  thorough?: boolean | undefined
  /** By default, the last sync that was finished. */
  last?: LastSync | null | undefined
}

/** Compares what some terms show of a project with the ledger. */
export async function planSlice(
  project: Project,
  terms: Terms,
  ledger: Ledger,
  { thorough = false, last = ledger.head()?.sent }: PlanOptions = {},
): Promise<SlicePlan> {
  const { store, access } = project
  const source = sourceOf(project, terms)
  const digest = digestOfTerms(terms)
  const scope = teammateScope(project, terms.shares)
  // Read first, so that whatever changes during the comparison is compared again next time.
  const found = stampsOf(store)
  const stamps = {
    ...found,
    hiding: sha256(`${found.hiding} ${countPurgeMarks(access)}`),
    sessions: terms.shares.some(({ sessions }) => sessions) ? found.sessions : '',
  }
  const hasNewTerms = last?.terms !== digest
  const hidesOtherwise = hasNewTerms || last?.stamps.hiding !== stamps.hiding
  const isDue = (stamp: 'branches' | 'sessions'): boolean =>
    thorough || hidesOtherwise || last?.stamps[stamp] !== stamps[stamp]
  const due: Record<ItemKind, boolean> = {
    file: isDue('branches'),
    commit: isDue('branches'),
    session: isDue('sessions'),
    // A fact's evidence is shown only as far as the commit or turn is. A memory that was rebuilt counts afresh.
    fact: isDue('branches') || isDue('sessions') || stamps.change < (last?.stamps.change ?? 0),
  }

  const changed = last && !hasNewTerms ? factsChangedSince(store, last.stamps.change) : []
  const keyOfFact = (ref: string): string => keyOfItem(store, { kind: 'fact', ref, version: '' })
  const plan: SlicePlan = {
    remove: [],
    add: [],
    withdrawn: [],
    erase: false,
    hasNewTerms,
    sent: { terms: digest, stamps },
  }
  for (const kind of KINDS.filter((each) => due[each] || each === 'fact')) {
    const known = due[kind] ? ledger.items(kind) : changed.flatMap((id) => ledger.item(keyOfFact(id)) ?? [])
    const left = new Map(known.map((item) => [item.key, item]))
    for (const page of due[kind] ? listOrigins(scope, kind) : [listFactsAmong(scope, changed)]) {
      for (const entry of entriesOf(source, scope, page))
        if (left.get(entry.key)?.digest === entry.digest) left.delete(entry.key)
        else plan.add.push(entry)
      if (due[kind]) await setImmediate()
    }
    for (const item of left.values()) plan.remove.push(item)
  }

  const staying = new Set(plan.add.map(({ key }) => key))
  const superseded = new Set(changed.filter((id) => isSuperseded(store, id)).map(keyOfFact))
  // A file or an exchange that stays may have lost a passage.
  plan.withdrawn = plan.remove.filter(({ kind, key }) =>
    kind === 'fact' ? !staying.has(key) : hidesOtherwise || (kind !== 'file' && !staying.has(key)),
  )
  plan.erase = Boolean(last && hidesOtherwise) || plan.withdrawn.some(({ key }) => !superseded.has(key))
  // What cannot be sent again is left as it is, unless part of it was taken back.
  return terms.mayAdd ? plan : { ...plan, add: [], remove: plan.withdrawn }
}
