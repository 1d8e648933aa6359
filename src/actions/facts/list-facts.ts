import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { pathOf } from '../../access/typed-path'
import { toFactKind } from '../../facts/kinds'
import { byTopic, type Fact } from '../../facts/record'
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
  const review = await reviewFacts(context)
  const path =
    parameters.path === undefined ? undefined : pathOf(context, review.checkout.repo, parameters.path)
  const facts = review
    .all({ path, archived: parameters.all })
    .map(review.describe)
    .filter((fact) => (kind ?? fact.kind) === fact.kind && !(parameters.unapproved && fact.approved))
    .filter((fact) =>
      (['unread', 'stale', 'personal'] as const).every((flag) => !parameters[flag] || fact[flag]),
    )
  return {
    facts: byTopic(facts).flatMap(({ topic, facts }) => facts.map((fact) => ({ ...fact, topic }))),
    stillServed: supersededFacts(review.scope)
      .map((passage) => review.describe({ scope: review.scope, passage }))
      .filter((fact) => fact.stillServedTo),
  }
}
