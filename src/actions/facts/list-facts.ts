import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { pathOf } from '../../access/typed-path'
import { toFactKind } from '../../facts/kinds'
import type { Fact } from '../../facts/record'
import { inOutline } from '../../facts/record'
import { reviewFacts } from '../../facts/review'
import { supersededFacts } from '../../store/memory/read-facts'

export type ListFactsParameters = {
  kind?: string | undefined
  /** Only facts that rest on this file or folder. */
  path?: string | undefined
  /** Only those that no search has returned. */
  unread?: boolean | undefined
  stale?: boolean | undefined
  /** Only those that an agent wrote and nobody approved. */
  unapproved?: boolean | undefined
  personal?: boolean | undefined
  /** Superseded and retracted facts too. */
  all?: boolean | undefined
  /** A team, or `<team>/<repo>`: the facts that its hub has, and not this machine's. */
  from?: string | undefined
}

export type ListFactsResult = {
  facts: (Fact & { topic: string })[]
  /** Superseded facts that somebody is still given, whatever the filters. `forget` stops one. */
  stillServed: Fact[]
}

/** Returns the facts in the order of an outline: by topic, and oldest first within each. */
export async function listFacts(
  context: Context,
  parameters: ListFactsParameters = {},
): Promise<ListFactsResult> {
  requireOwner(context, 'list facts')
  const kind = parameters.kind === undefined ? undefined : toFactKind(parameters.kind)
  const outline = (all: readonly Fact[]): ListFactsResult['facts'] => {
    const facts = all
      .filter((fact) => (kind ?? fact.kind) === fact.kind && !(parameters.unapproved && fact.approved))
      .filter((fact) =>
        (['unread', 'stale', 'personal'] as const).every((flag) => !parameters[flag] || fact[flag]),
      )
    return inOutline(facts)
  }
  if (parameters.from !== undefined) {
    const { reviewTeamFacts } = await import('../../team/review-team-facts')
    const facts = await reviewTeamFacts(context, { ...parameters, from: parameters.from })
    return { facts: outline(facts.map(({ fact }) => fact)), stillServed: [] }
  }

  const review = await reviewFacts(context)
  const path =
    parameters.path === undefined ? undefined : pathOf(context, review.checkout.repo, parameters.path)
  return {
    facts: outline(review.all({ path, archived: parameters.all }).map(review.describe)),
    stillServed: supersededFacts(review.scope)
      .map((passage) => review.describe({ scope: review.scope, passage }))
      .filter((fact) => fact.stillServedTo),
  }
}
