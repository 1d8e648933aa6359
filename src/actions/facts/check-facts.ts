import type { Admitted } from '../../access/admit'
import { checkoutOf, requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { localScope } from '../../access/scopes'
import type { Fact } from '../../facts/record'
import { reviewFacts } from '../../facts/review'
import type { Doubt } from '../../facts/staleness'
import { doubtsAbout } from '../../facts/staleness'
import { changedSince } from '../../repo/changes'
import { findRepo } from '../../repo/find-repo'
import { isWithin } from '../../repo/paths'
import type { StoredEvidence } from '../../store/memory/facts'
import { detailsOf } from '../../store/memory/read-facts'
import { namesOf } from '../../store/memory/renames'
import type { Scope } from '../../store/memory/scope'

export type CheckFactsParameters = {
  /** A branch, tag or commit. Only what has changed since this branch left it counts. */
  since?: string | undefined
  /** A team, or `<team>/<repo>`: the facts that its hub has, and not this machine's. */
  from?: string | undefined
}

export type CheckFactsResult = {
  /** How many current facts the repo has. */
  checked: number
  /** Facts whose evidence has changed, gone or been retired. */
  stale: Fact[]
  /** With `since`: facts on a changed path that cite no code there, so that nothing could be compared. */
  touched: Fact[]
}

/** What a check needs of a fact. `describe` is put off, since few facts are reported. */
type Checkable = {
  paths: readonly string[]
  evidence: readonly StoredEvidence[]
  doubts: readonly Doubt[]
  describe(): Fact
}

type ToCheck = { scope: Scope; facts: Checkable[] }

/** Returns the facts that the code, or one branch's changes to it, may have made untrue. */
export async function checkFacts(
  context: Context,
  { since, from }: CheckFactsParameters = {},
): Promise<CheckFactsResult> {
  requireOwner(context, 'check facts')
  const repo = findRepo(context.machine, context.cwd)
  const changed = since === undefined ? undefined : await changedSince(repo, since)
  const { scope, facts } = await (from === undefined ? ownFacts(context) : teamFacts(context, from))
  const hasChanged = (path: string): boolean => {
    const names = [path, ...namesOf(scope, path, 'later')]
    return changed?.some((file) => names.some((name) => isWithin(file, name))) ?? true
  }
  const result: CheckFactsResult = { checked: facts.length, stale: [], touched: [] }
  for (const { paths, evidence, doubts, describe } of facts) {
    const unchecked = paths.filter((path) => !evidence.some(({ fingerprint }) => fingerprint?.path === path))
    if (doubts.some(({ path }) => (path === undefined ? !changed : hasChanged(path))))
      result.stale.push(describe())
    else if (changed && unchecked.some(hasChanged)) result.touched.push(describe())
  }
  return result
}

async function ownFacts(context: Admitted<'owner'>): Promise<ToCheck> {
  const { scope, all, describe } = await reviewFacts(context)
  const facts = all()
    .filter((located) => located.scope === scope)
    .map(({ passage }): Checkable => {
      const { evidence } = detailsOf(scope, passage)
      const doubts = doubtsAbout(scope, passage, evidence)
      return { paths: passage.paths, evidence, doubts, describe: () => describe({ scope, passage }) }
    })
  return { scope, facts }
}

/** Only its owner can retire a fact, so one that a teammate has corrected must not fail their change. */
async function teamFacts(context: Admitted<'owner'>, from: string): Promise<ToCheck> {
  const { reviewTeamFacts } = await import('../../team/review-team-facts')
  const facts = await reviewTeamFacts(context, { from, isAllHere: true })
  return {
    scope: localScope(checkoutOf(context), 'owner'),
    facts: facts
      .filter(({ fact }) => !fact.disputedBy)
      .map(({ fact, evidence, doubts }) => ({ paths: fact.paths, evidence, doubts, describe: () => fact })),
  }
}
