import { requireOwner } from '../../access/admit'
import { authorOf } from '../../access/caller'
import type { Context } from '../../access/context'
import { KnosError } from '../../errors'
import { requireCurrent, reviewFacts } from '../../facts/review'
import { archivePassage } from '../../store/memory/archive'

export type SupersedeFactParameters = {
  /** The fact to retire. */
  id: string
  /** The current fact that replaces it. */
  by: string
}

export type SupersedeFactResult = { id: string; status: 'superseded'; supersededBy: string }

/** Retires one fact in favour of another, and returns both ids. */
export async function supersedeFact(
  context: Context,
  { id, by }: SupersedeFactParameters,
): Promise<SupersedeFactResult> {
  requireOwner(context, 'supersede a fact by hand')
  const review = await reviewFacts(context)
  const { scope, passage: old } = review.locate(id)
  const { scope: other, passage: heir } = review.locate(by)
  if (old.id === heir.id)
    throw new KnosError('bad_option', 'A fact cannot supersede itself.', {
      hint: 'Give the old id, then the new one.',
    })
  if (scope !== other)
    throw new KnosError('bad_option', "A personal fact and a repo's fact cannot supersede each other.", {
      hint: `Run \`knos forget ${old.id}\` instead.`,
    })
  const store = review.storeUnder(scope)
  store.write(() => {
    requireCurrent(scope, [old, heir])
    archivePassage(store, old.id, {
      at: context.machine.now(),
      author: authorOf(context.caller),
      successor: heir.seq,
    })
  })
  return { id: old.id, status: 'superseded', supersededBy: heir.id }
}
