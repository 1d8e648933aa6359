import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import type { Fact } from '../../facts/record'
import { reviewFacts } from '../../facts/review'
import { doubtsAbout } from '../../facts/staleness'
import { changedSince } from '../../repo/changes'
import { isWithin } from '../../repo/paths'
import { detailsOf } from '../../store/memory/read-facts'
import { namesOf } from '../../store/memory/renames'

export type CheckFactsParameters = {
  /** A branch, tag or commit. Only what has changed since this branch left it counts. */
  since?: string | undefined
}

export type CheckFactsResult = {
  /** How many current facts the repo has. */
  checked: number
  /** Facts whose evidence has changed, gone or been retired. */
  stale: Fact[]
  /** With `since`: facts on a changed path that cite no code there, so that nothing could be compared. */
  touched: Fact[]
}

/** Returns the facts that the code, or one branch's changes to it, may have made untrue. */
export async function checkFacts(
  context: Context,
  { since }: CheckFactsParameters = {},
): Promise<CheckFactsResult> {
  requireOwner(context, 'check facts')
  const review = await reviewFacts(context)
  const changed = since === undefined ? undefined : await changedSince(review.checkout.repo, since)
  const { scope } = review
  const hasChanged = (path: string): boolean => {
    const names = [path, ...namesOf(scope, path, 'later')]
    return changed?.some((file) => names.some((name) => isWithin(file, name))) ?? true
  }
  const facts = review.all().filter((located) => located.scope === scope)
  const result: CheckFactsResult = { checked: facts.length, stale: [], touched: [] }
  for (const { passage } of facts) {
    const { evidence } = detailsOf(scope, passage)
    const doubts = doubtsAbout(scope, passage, evidence)
    const unchecked = passage.paths.filter(
      (path) => !evidence.some(({ fingerprint }) => fingerprint?.path === path),
    )
    if (doubts.some(({ path }) => (path === undefined ? !changed : hasChanged(path))))
      result.stale.push(review.describe({ scope, passage }))
    else if (changed && unchecked.some(hasChanged)) result.touched.push(review.describe({ scope, passage }))
  }
  return result
}
