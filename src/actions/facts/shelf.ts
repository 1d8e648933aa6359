import { agentScope, ownerScope, personalScope } from '../../access/scopes'
import { currentRules, writeMemory } from '../../access/sorting'
import type { Memory } from '../../store/memory'
import type { Scope } from '../../store/scope'
import type { Workspace } from '../../store/workspace'
import type { Writer } from '../../store/write-passages'
import type { Context } from '../context'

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
