import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { KnosError } from '../../errors'
import { reviewFacts } from '../../facts/review'
import { foldersSelling } from '../../market/on-sale'
import { setApproved, setVetoed } from '../../store/memory/facts'

export type ApproveFactsParameters = {
  ids: readonly string[]
  /** Keep them from every teammate instead, even one who gets unapproved facts. */
  revoke?: boolean | undefined
}

export type ApproveFactsResult = {
  facts: {
    id: string
    approved: boolean
    paths: string[]
    /** Set if it is private, so that nobody gets it, approved or not. */
    private?: true
    /** The folders that a running `sell` offers and that cover it, so that buyers get it while it is approved. */
    onSale: string[]
  }[]
}

/** Lets teammates and buyers see facts that an agent wrote. Returns each with the paths that a share must cover. */
export async function approveFacts(
  context: Context,
  { ids, revoke = false }: ApproveFactsParameters,
): Promise<ApproveFactsResult> {
  requireOwner(context, 'approve a fact')
  const review = await reviewFacts(context)
  const found = ids.map((id) => review.locate(id))
  const personal = found.find(({ scope }) => scope.personal)
  if (personal)
    throw new KnosError(
      'personal_fact',
      `${personal.passage.id} is ${personal.scope.workspace ? "a workspace's" : 'personal'}, and is never shared.`,
      {
        hint: 'Remember it again without --personal or --workspace, and with a --path.',
      },
    )
  const { store } = review.checkout
  store.write(() => {
    for (const { passage } of found)
      if (revoke) setVetoed(store, passage.seq)
      else setApproved(store, passage.seq, true)
  })
  return {
    facts: found.map(review.describe).map(({ id, paths, private: isPrivate }) => ({
      id,
      approved: !revoke,
      paths,
      ...(isPrivate && { private: isPrivate }),
      onSale: isPrivate ? [] : foldersSelling(review.checkout, paths),
    })),
  }
}
