import type { Context } from '../access/context'
import { agentScope, ownerScope, personalScope } from '../access/scopes'
import { currentRules, writeMemory } from '../access/sorting'
import type { Workspace } from '../project/projects'
import type { Scope } from '../store/memory/scope'
import type { Memory } from '../store/memory/store'
import type { Writer } from '../store/memory/write-passages'

/** One of the two places where facts are kept: the repo's memory, or the person's. */
export type Shelf = {
  memory: Memory
  /** Returns what the caller sees of it now. */
  scope(): Scope
  write<Result>(work: (writer: Writer) => Result): Result
}

export function factShelf({ caller, stores }: Context, workspace: Workspace, personal: boolean): Shelf {
  if (!personal)
    return {
      memory: workspace.memory,
      scope: () => (caller.kind === 'owner' ? ownerScope(workspace) : agentScope(workspace)),
      write: (work) => writeMemory(workspace, work),
    }
  const memory = stores.personal()
  return {
    memory,
    scope: () => personalScope(workspace, memory, caller.kind === 'owner' ? 'owner' : 'agent'),
    write: (work) => memory.db.write(() => work({ db: memory.db, judge: currentRules(workspace) })),
  }
}
