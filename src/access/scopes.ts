import { KnosError } from '../errors'
import type { Checkout, Project } from '../project/project'
import { storeOfClone } from '../store/memory/clone-store'
import type { ExtraRules } from '../store/memory/hidden-by'
import { hiddenBy } from '../store/memory/hidden-by'
import { flagRepeatedSecrets, PUBLIC } from '../store/memory/privacy'
import { allPassages } from '../store/memory/read-passages'
import type { FolderGrant, Reach, Scope, ScopeTerms } from '../store/memory/scope'
import { sealScope } from '../store/memory/seal-scope'
import type { Store } from '../store/memory/store'
import { findTree } from '../store/memory/trees'
import { leftToJudge } from '../store/memory/unjudged'
import { ensureIndexed } from '../store/memory/word-index'
import { currentJudge, currentRules, ensureSorted } from './sorting'

export type LocalReader = 'owner' | 'agent'

/** Returns the scope of the person at this machine: everything, with the files of their worktree. */
export function ownerScope(checkout: Checkout): Scope {
  return localScope(checkout, 'owner')
}

/** Returns the scope of a local agent: everything that is not private. */
export function agentScope(checkout: Checkout): Scope {
  return localScope(checkout, 'agent')
}

/** Returns the scope of either. */
export function localScope(checkout: Checkout, reader: LocalReader): Scope {
  const { store, repo } = checkout
  ensureSorted(checkout)
  const trees = { worktree: findTree(store, `worktree:${repo.root}`), history: findTree(store, 'history') }
  return sealScope(store, { reader, ...trees, ...baseTerms(checkout, reader) })
}

/**
 * Returns the scope of a teammate or buyer. The caller answers for the grants being live, and for
 * their branches having been read; a branch that was not shows nothing.
 */
export function teammateScope(project: Project, grants: readonly FolderGrant[]): Scope {
  const { store } = project
  ensureSorted(project)
  const placed = grants.map((grant) => ({
    ...grant,
    tree: findTree(storeOfClone(store, grant.clone), `branch:${grant.branch}`),
  }))
  return sealScope(store, { reader: 'teammate', grants: placed, ...baseTerms(project, 'teammate') })
}

/** Returns a member's scope over a slice on a hub. `isWhole` says that these are all the grants that it was sent under. */
export function sliceScope(store: Store, grants: readonly FolderGrant[], isWhole: boolean = false): Scope {
  const placed = grants.map((grant) => ({ ...grant, tree: findTree(store, `branch:${grant.branch}`) }))
  return sealScope(store, {
    reader: 'teammate',
    grants: placed,
    isWhole,
    personal: false,
    heldPaths: [],
    hidden: [],
  })
}

/** Returns a teammate's scope less what further rules hide, of the passages `among` some or of all. */
export function underRules(scope: Scope, rules: ExtraRules | undefined, among?: readonly number[]): Scope {
  if (!rules) return scope
  return sealScope(scope, {
    ...scope,
    hidden: [...scope.hidden, ...hiddenBy(scope, rules, among)],
    namesMarkedPath: (text) => rules.isNamedIn(text) || Boolean(scope.namesMarkedPath?.(text)),
    isPrivatePath: (path) => rules.hides(path) || Boolean(scope.isPrivatePath?.(path)),
  })
}

/** Returns a local reader's scope over personal facts. Those that name a path marked in this project are private here. */
export function personalScope(project: Project, store: Store, reader: LocalReader): Scope {
  ensureIndexed(store)
  requireJudged(store, reader)
  // A secret that was seen in this project is one in every other.
  flagRepeatedSecrets(store, currentJudge(project))
  const whole = sealScope(store, {
    reader,
    worktree: 0,
    history: 0,
    ...baseTerms(project, reader),
    personal: true,
  })
  const { namesMarkedPath } = whole
  if (!namesMarkedPath) return whole
  const naming = allPassages(whole, { archived: true }).filter(({ text, name, key, paths }) =>
    namesMarkedPath([text, name, key, ...paths].join('\n')),
  )
  return sealScope(store, { ...whole, hidden: naming.map(({ seq }) => seq) })
}

/** Returns a local reader's scope over the personal store where there is no project, and so no marked path. */
export function personalScopeAlone(store: Store, reader: LocalReader, workspace?: string): Scope {
  requireJudged(store, reader)
  return sealScope(store, {
    reader,
    worktree: 0,
    history: 0,
    personal: true,
    workspace,
    heldPaths: [],
    hidden: [],
  })
}

/** Returns the scope less the passages on paths that other agents hold. */
export function withoutHeld(scope: Scope, paths: readonly string[]): Scope {
  return sealScope(scope, { ...scope, heldPaths: [...scope.heldPaths, ...paths] })
}

function baseTerms(project: Project, reader: Scope['reader']): Omit<ScopeTerms, keyof Reach> {
  const terms = { personal: false, heldPaths: [], hidden: [] }
  if (reader === 'owner') return terms
  requireJudged(project.store, reader)
  const rules = currentRules(project)
  return {
    ...terms,
    namesMarkedPath: rules.namesMarkedPath,
    isPrivatePath: (path) => rules.path(path) !== PUBLIC,
  }
}

/** Actions await `ensureJudged`. A hook has no time to, and so shows nothing. */
function requireJudged(store: Store, reader: Scope['reader']): void {
  if (reader !== 'owner' && leftToJudge(store))
    throw new KnosError(
      'not_judged',
      'This memory is from an earlier knos, and has not been checked for secrets again.',
      {
        hint: 'Run `knos point` in the repo.',
      },
    )
}
