import type { LocalContext } from '../access/admit'
import type { LocalReader } from '../access/scopes'
import { localScope, personalScope } from '../access/scopes'
import { currentRules, writeMemory } from '../access/sorting'
import type { Checkout, Project } from '../project/project'
import type { Scope } from '../store/memory/scope'
import type { Store } from '../store/memory/store'
import type { Writer } from '../store/memory/write-passages'

/** One of the two places where facts are kept: the project's store, or the person's. */
export type FactStore = {
  store: Store
  /** Returns what the caller sees of it now, or what another local reader does. */
  scope(reader?: LocalReader): Scope
  write<Result>(work: (writer: Writer) => Result): Result
}

/** Returns the project's facts, or the personal ones, whose store is made on first use. */
export function factStore(
  { caller, projects }: LocalContext,
  checkout: Checkout,
  personal: boolean,
): FactStore {
  if (!personal)
    return {
      store: checkout.store,
      scope: (reader = caller.kind) => localScope(checkout, reader),
      write: (work) => writeMemory(checkout, work),
    }
  const store = projects.personal()
  return {
    store,
    scope: (reader = caller.kind) => personalScope(checkout, store, reader),
    write: (work) => store.write(() => work({ store, judge: currentRules(checkout) })),
  }
}

/** Returns the store that one of a local reader's scopes is over, to write to. */
export function storeUnder({ projects }: LocalContext, project: Project, scope: Scope): Store {
  return scope.personal ? projects.personal() : project.store
}
