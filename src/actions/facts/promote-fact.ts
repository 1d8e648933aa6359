import { requireOwner } from '../../access/admit'
import { PERSON } from '../../access/caller'
import type { Context } from '../../access/context'
import { standWith } from '../../access/in-workspace'
import { unknownId } from '../../access/unknown-id'
import { localView } from '../../access/view'
import { KnosError } from '../../errors'
import { draftFact } from '../../facts/draft-fact'
import { factStore } from '../../facts/fact-store'
import type { FactKind } from '../../facts/kinds'
import { AGENTS, stillServedTo } from '../../facts/still-served'
import { writeFact } from '../../facts/write-fact'
import { judgedCheckout } from '../../sources/refresh'
import { archivePassage } from '../../store/memory/archive'
import { detailsOf, pathsUnder } from '../../store/memory/read-facts'
import { passageById } from '../../store/memory/read-passages'

export type PromoteFactParameters = { id: string }

export type PromoteFactResult = {
  /** Its id in the workspace. */
  id: string
  from: string
  workspace: string
  /** The teammates who had it through a share. A workspace's facts are never shared. */
  noLongerSharedWith: string[]
}

/** Moves one of a repo's facts to its workspace, so that it holds for all the repos there. */
export async function promoteFact(
  caller: Context,
  { id }: PromoteFactParameters,
): Promise<PromoteFactResult> {
  requireOwner(caller, 'promote a fact')
  const context = standWith(caller, id)
  const checkout = await judgedCheckout(context)
  const facts = factStore(context, checkout, 'workspace')
  const view = localView(context, checkout)
  const { scope } = view
  const fact = passageById(scope, id.trim().toLowerCase(), { kinds: ['fact'] })
  if (!fact) throw unknownId()
  // Elsewhere, nothing would remember why it is private.
  if (
    !passageById(localView({ ...context, caller: { kind: 'agent', agent: PERSON } }, checkout).scope, fact.id)
  )
    throw new KnosError(
      'private_fact',
      `${fact.id} is private in ${checkout.repo.name}, so it stays there.`,
      {
        hint: 'Write what the other repos need with `knos remember --workspace`.',
      },
    )

  const { text, subkind, name, key, author } = fact
  const at = context.machine.now()
  const draft = await draftFact(facts.store, {
    text,
    kind: subkind as FactKind,
    about: name ?? undefined,
    key: key ?? undefined,
    paths: pathsUnder(scope, fact),
    at,
  })
  const evidence = detailsOf(scope, fact).evidence.map(({ kind, ref }) => ({ kind, ref }))
  const readers = stillServedTo(checkout)(fact.id).filter((reader) => reader !== AGENTS)
  // The copy comes first, so that a kill in between leaves two and not none.
  const written = facts.write((writer) =>
    writeFact(writer, {
      draft,
      evidence,
      author: author ?? 'owner',
      scope: facts.scope(),
      agentsScope: facts.scope('agent'),
      supersedes: [],
    }),
  )
  const workspace = facts.scope().workspace as string
  checkout.store.write(() =>
    archivePassage(checkout.store, fact.id, {
      at,
      author: 'owner',
      reason: `promoted to workspace ${workspace}, as ${written.id}`,
    }),
  )
  return { id: written.id, from: fact.id, workspace, noLongerSharedWith: readers }
}
