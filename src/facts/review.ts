import type { Admitted } from '../access/admit'
import { PERSON } from '../access/caller'
import { unknownId } from '../access/unknown-id'
import { localView, scopesOf, type View } from '../access/view'
import { KnosError } from '../errors'
import type { Checkout } from '../project/project'
import { LOCAL_SOURCES } from '../sources/catch-up'
import { judgedCheckout, readSources } from '../sources/refresh'
import type { Filter } from '../store/memory/gate'
import type { Passage } from '../store/memory/passage'
import { allFacts, citesCode } from '../store/memory/read-facts'
import { passageById } from '../store/memory/read-passages'
import type { Scope } from '../store/memory/scope'
import type { Store } from '../store/memory/store'
import { storeUnder } from './fact-store'
import { type Fact, toFact } from './record'
import { stillServedTo } from './still-served'

export type Located = { scope: Scope; passage: Passage }

/** The owner's view of the repo's facts and their personal ones. */
export type Review = View & {
  checkout: Checkout
  /** Returns the store that a scope is over, to write to. */
  storeUnder(scope: Scope): Store
  /** Returns every fact, oldest first. */
  all(filter?: Filter): Located[]
  /** Returns the passage with this id, archived or not. Throws if there is none. */
  locate(id: string, filter?: Filter): Located
  describe(located: Located): Fact
}

/** Returns the review that every `facts` command starts from.  */
export async function reviewFacts(context: Admitted<'owner'>): Promise<Review> {
  const checkout = await judgedCheckout(context)
  // Staleness needs the code as it is now. With nothing to check, reading a large repo would be a wait for nothing.
  if (citesCode(checkout.store)) await readSources(context, checkout, LOCAL_SOURCES)
  const view = localView(context, checkout)
  let agents: Scope[] | undefined
  const isPrivate = ({ id }: Passage): boolean => {
    agents ??= scopesOf(localView({ ...context, caller: { kind: 'agent', agent: PERSON } }, checkout))
    return !agents.some((scope) => passageById(scope, id, { archived: true }))
  }
  let servedTo: ((id: string) => string[]) | undefined
  return {
    ...view,
    checkout,
    storeUnder: (scope) => storeUnder(context, checkout, scope),
    all: (filter) =>
      scopesOf(view).flatMap((scope) => allFacts(scope, filter).map((passage) => ({ scope, passage }))),
    locate(id, filter = { kinds: ['fact'] }): Located {
      for (const scope of scopesOf(view)) {
        const passage = passageById(scope, id.trim().toLowerCase(), { ...filter, archived: true })
        if (passage) return { scope, passage }
      }
      throw unknownId()
    },
    describe({ scope, passage }): Fact {
      const fact: Fact = { ...toFact(scope, passage), ...(isPrivate(passage) && { private: true }) }
      if (fact.status !== 'superseded' || scope.personal) return fact
      servedTo ??= stillServedTo(checkout)
      const readers = servedTo(fact.id)
      return readers.length > 0 ? { ...fact, stillServedTo: readers } : fact
    },
  }
}

/** Throws if one of these facts has been retired. Call it inside the write that counts on them. */
export function requireCurrent(scope: Scope, facts: readonly Passage[]): void {
  const retired = facts.find(({ id }) => !passageById(scope, id))
  if (retired)
    throw new KnosError('not_current', `${retired.id} is retired already.`, {
      hint: `See \`knos facts timeline ${retired.id}\`, or bring it back with \`knos facts restore ${retired.id}\`.`,
    })
}
