import { requireOwner } from '../../access/admit'
import { authorOf } from '../../access/caller'
import type { Context } from '../../access/context'
import { reviewFacts } from '../../facts/review'
import { archivedWith, archivePassage, restorePassage } from '../../store/memory/archive'
import { factsWithKey } from '../../store/memory/read-facts'
import { passageById } from '../../store/memory/read-passages'
import { appendToJournal } from '../../store/memory/write-passages'

export type RestoreFactParameters = { id: string }

export type RestoreFactResult = {
  id: string
  /** `current` if it was not in the archive. */
  status: 'restored' | 'current'
  /** The facts that had taken its key. */
  superseded: string[]
}

/** Brings back a superseded fact, or any forgotten passage. Returns what that in turn retired. */
export async function restoreFact(
  context: Context,
  { id: typed }: RestoreFactParameters,
): Promise<RestoreFactResult> {
  requireOwner(context, 'restore a fact')
  const review = await reviewFacts(context)
  // A chunk has another id once its file is renamed, and the owner was told the old one.
  const moved = archivedWith(review.checkout.store, typed.trim().toLowerCase()).find((each) =>
    passageById(review.scope, each, { archived: true }),
  )
  const { scope, passage } = review.locate(moved ?? typed, {})
  const { id, seq, key, kind, text } = passage
  const store = review.storeUnder(scope)
  const stamp = { at: context.machine.now(), author: authorOf(context.caller) }
  return store.write(() => {
    const holders = key === null ? [] : factsWithKey(scope, key)
    if (!restorePassage(store, id, stamp.at)) return { id, status: 'current', superseded: [] }
    for (const holder of holders) archivePassage(store, holder.id, { ...stamp, successor: seq })
    if (kind === 'fact') appendToJournal(store, { kind, passage: seq, ...stamp, text })
    return { id, status: 'restored', superseded: holders.map((holder) => holder.id) }
  })
}
