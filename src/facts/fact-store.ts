import type { LocalContext } from '../access/admit'
import { defaultRules } from '../access/rules'
import type { LocalReader } from '../access/scopes'
import { localScope, personalScope, personalScopeAlone } from '../access/scopes'
import { currentRules, writeMemory } from '../access/sorting'
import { openWorkspace, workspaceScope } from '../access/workspace-scopes'
import { KnosError } from '../errors'
import type { Checkout, Project } from '../project/project'
import type { Scope } from '../store/memory/scope'
import type { Store } from '../store/memory/store'
import { leftToJudge, setLeftToJudge } from '../store/memory/unjudged'
import { ensureIndexed } from '../store/memory/word-index'
import type { Writer } from '../store/memory/write-passages'

/** Where a fact is kept: with its project, for the person in every repo, or for all the repos of a workspace. */
export type FactHome = 'project' | 'personal' | 'workspace'

export type FactStore = {
  store: Store
  /** Returns what the caller sees of it now, or what another local reader does. */
  scope(reader?: LocalReader): Scope
  write<Result>(work: (writer: Writer) => Result): Result
}

/** Returns the project's facts, or those of another home, whose store is made on first use. */
export function factStore(context: LocalContext, checkout: Checkout, home: FactHome): FactStore {
  const { caller, projects } = context
  if (home === 'project')
    return {
      store: checkout.store,
      scope: (reader = caller.kind) => localScope(checkout, reader),
      write: (work) => writeMemory(checkout, work),
    }
  const workspace = home === 'workspace' ? openWorkspace(context, checkout) : undefined
  if (home === 'workspace' && !workspace)
    throw new KnosError('no_workspace', `${checkout.repo.name} is in no workspace.`, {
      hint: 'Run `knos workspace add <name>` in each of the repos first.',
    })
  const store = projects.apart(workspace?.name)
  return {
    store,
    scope: (reader = caller.kind) =>
      workspace ? workspaceScope(workspace, checkout, store, reader) : personalScope(checkout, store, reader),
    write: (work) => store.write(() => work({ store, judge: currentRules(checkout) })),
  }
}

/** Returns the person's own facts where there is no repo, and so no rule but the defaults. */
export async function personalFactsAlone({ caller, projects }: LocalContext): Promise<FactStore> {
  const store = projects.personal()
  ensureIndexed(store)
  if (leftToJudge(store)) {
    await (await import('../sources/scan-again')).scanAgain(store, defaultRules())
    setLeftToJudge(store, null)
  }
  return {
    store,
    scope: (reader = caller.kind) => personalScopeAlone(store, reader),
    write: (work) => store.write(() => work({ store, judge: defaultRules() })),
  }
}

/** Returns the store that one of a local reader's scopes is over, to write to. */
export function storeUnder({ projects }: LocalContext, project: Project, scope: Scope): Store {
  return scope.personal ? projects.apart(scope.workspace) : project.store
}
