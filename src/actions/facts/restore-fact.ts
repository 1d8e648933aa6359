import { requireOwner } from '../../access/admit'
import { authorOf } from '../../access/caller'
import type { Context } from '../../access/context'
import { standsBeside, standWith } from '../../access/in-workspace'
import { ownerScope } from '../../access/scopes'
import { draftFact } from '../../facts/draft-fact'
import type { FactKind } from '../../facts/kinds'
import { reviewFacts } from '../../facts/review'
import { findRivals } from '../../facts/rivals'
import { currentVersions } from '../../facts/versions'
import { copiesOfTurn } from '../../store/memory/across-repos'
import { archivedWith, archivePassage, restorePassage } from '../../store/memory/archive'
import { addLookAlike } from '../../store/memory/facts'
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
  /** The current facts that it is now flagged with, such as its own correction. Absent if there are none. */
  conflictsWith?: string[]
}

/** Brings back a superseded fact, or any forgotten passage. Returns what that in turn retired or flagged. */
export async function restoreFact(
  context: Context,
  { id: typed }: RestoreFactParameters,
): Promise<RestoreFactResult> {
  requireOwner(context, 'restore a fact')
  const review = await reviewFacts({ ...context, cwd: standWith(context, typed).cwd })
  // A chunk has another id once its file is renamed, and the owner was told the old one.
  const moved = archivedWith(review.checkout.store, typed.trim().toLowerCase()).find((each) =>
    passageById(review.scope, each, { archived: true }),
  )
  const { scope, passage } = review.locate(moved ?? typed, {})
  const { id, seq, key, kind, subkind, name, text, paths } = passage
  const store = review.storeUnder(scope)
  const stamp = { at: context.machine.now(), author: authorOf(context.caller) }
  const names = { kind: subkind as FactKind, about: name ?? undefined, key: key ?? undefined }
  const draft = kind === 'fact' && (await draftFact(store, { ...names, text, paths, at: stamp.at }))
  for (const { checkout: other } of standsBeside(context, review.checkout))
    for (const copy of copiesOfTurn(ownerScope(other), passage, { archived: true }))
      other.store.write(() => restorePassage(other.store, copy.id, stamp.at))
  return store.write(() => {
    const holders = key === null ? [] : factsWithKey(scope, key)
    if (!restorePassage(store, id, stamp.at)) return { id, status: 'current', superseded: [] }
    for (const holder of holders) archivePassage(store, holder.id, { ...stamp, successor: seq })
    if (kind === 'fact') appendToJournal(store, { kind, passage: seq, ...stamp, text })
    // Whether it was retired by mistake or is the better wording, only the person knows, so neither is retired.
    const rivals = draft
      ? [...currentVersions(scope, passage), ...findRivals(scope, draft).map(({ fact }) => fact)]
      : []
    const conflicts = new Map(rivals.filter((rival) => rival.id !== id).map((rival) => [rival.id, rival.seq]))
    for (const other of conflicts.values()) addLookAlike(store, seq, other)
    return {
      id,
      status: 'restored',
      superseded: holders.map((holder) => holder.id),
      ...(conflicts.size > 0 && { conflictsWith: [...conflicts.keys()] }),
    }
  })
}
