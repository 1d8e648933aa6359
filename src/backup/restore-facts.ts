import { existsSync } from 'node:fs'
import { createRules } from '../access/rules'
import { draftSaved } from '../facts/draft-fact'
import { closing, placeDatabase } from '../store/copy'
import { countHoldings } from '../store/memory/holdings'
import { mergeArchive } from '../store/memory/merge/archive'
import type { FactToMerge } from '../store/memory/merge/facts'
import { mergeFacts, pairConflicts } from '../store/memory/merge/facts'
import type { Merging } from '../store/memory/merge/merging'
import { mergeSettings } from '../store/memory/merge/working-state'
import { eraseMessages, scrubStore } from '../store/memory/purge'
import { everythingToSave } from '../store/memory/snapshot'
import type { Store } from '../store/memory/store'
import { ensureIndexed } from '../store/memory/word-index'
import { openStagedStore } from './staged'

export type RestoreFactsOptions = {
  /** The paths of the copy, and of the store here, which may not exist. */
  from: string
  to: string
  open: () => Store
  isPurged: (text: string) => boolean
}

/** Restores a store of facts that belongs to no one project, such as the personal one. Returns how many it had. */
export async function restoreFacts({ from, to, open, isPurged }: RestoreFactsOptions): Promise<number> {
  const count = closing(openStagedStore(from), (copy) => {
    const purged = everythingToSave(copy).flatMap(({ fact }) =>
      fact && isPurged(fact.text) ? fact.text : [],
    )
    for (const text of purged) copy.write(() => eraseMessages(copy, text))
    if (purged.length > 0) scrubStore(copy)
    return countHoldings(copy).facts
  })
  if (existsSync(to) || !placeDatabase(from, to)) {
    const copy = openStagedStore(from)
    await mergeFactStore(open(), copy).finally(copy.close)
  }
  return count
}

/** Such a store is judged by each project's rules as it is read, so nothing in it is sorted again here. */
async function mergeFactStore(store: Store, source: Store): Promise<void> {
  const saved = everythingToSave(source)
  const facts: FactToMerge[] = []
  for (const { id, fact } of saved) if (fact) facts.push({ id, fact, draft: await draftSaved(store, fact) })
  const merging: Merging = {
    store,
    source,
    judge: createRules({ patterns: [], followed: [], allowed: [], outer: [] }),
    cloneFor: () => 0,
    isPurged: () => false,
    isShared: false,
    ids: new Map(),
    added: new Set(),
  }
  ensureIndexed(store)
  store.write(() => {
    mergeFacts(merging, facts)
    mergeArchive(merging, saved)
    pairConflicts(merging, facts)
    mergeSettings(merging)
  })
}
