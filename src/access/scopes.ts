import type { Workspace } from '../project/projects'
import { allPassages } from '../store/memory/read-passages'
import type { FolderGrant, Scope } from '../store/memory/scope'
import { sealScope } from '../store/memory/seal-scope'
import type { Memory } from '../store/memory/store'
import { findTree } from '../store/memory/trees'
import { ensureIndexed } from '../store/memory/word-index'
import { currentRules, ensureSorted } from './sorting'

/** Returns the scope of the person at this machine: everything, with the files of their worktree. */
export function ownerScope(workspace: Workspace): Scope {
  return localScope(workspace, 'owner')
}

/** Returns the scope of a local agent: everything that is not private. */
export function agentScope(workspace: Workspace): Scope {
  return localScope(workspace, 'agent')
}

/**
 * Returns the scope of a teammate or buyer. The caller answers for the grants being live, and for
 * their branches having been read; a branch that was not shows nothing.
 */
export function teammateScope(workspace: Workspace, grants: readonly FolderGrant[]): Scope {
  const { memory } = workspace
  ensureSorted(workspace)
  const placed = grants.map((grant) => ({ ...grant, tree: findTree(memory.db, `branch:${grant.branch}`) }))
  return sealScope({
    memory,
    reader: 'teammate',
    grants: placed,
    heldPaths: [],
    hidden: [],
    namesMarkedPath: currentRules(workspace).namesMarkedPath,
  })
}

/** Returns a local reader's scope over personal facts. Those that name a path marked in this repo are private here. */
export function personalScope(workspace: Workspace, memory: Memory, reader: 'owner' | 'agent'): Scope {
  ensureIndexed(memory.db)
  const whole = sealScope({ memory, reader, worktree: 0, history: 0, heldPaths: [], hidden: [] })
  const namesMarkedPath = reader === 'agent' && currentRules(workspace).namesMarkedPath
  if (!namesMarkedPath) return whole
  const naming = allPassages(whole, { archived: true }).filter(({ text, name, key, paths }) =>
    namesMarkedPath([text, name, key, ...paths].join('\n')),
  )
  return sealScope({ ...whole, namesMarkedPath, hidden: naming.map(({ seq }) => seq) })
}

/** Returns the scope less the passages on paths that other agents hold. */
export function withoutHeld(scope: Scope, paths: readonly string[]): Scope {
  return sealScope({ ...scope, heldPaths: [...scope.heldPaths, ...paths] })
}

function localScope(workspace: Workspace, reader: 'owner' | 'agent'): Scope {
  const { memory, repo } = workspace
  ensureSorted(workspace)
  const trees = {
    worktree: findTree(memory.db, `worktree:${repo.root}`),
    history: findTree(memory.db, 'history'),
  }
  const namesMarkedPath = reader === 'agent' ? currentRules(workspace).namesMarkedPath : undefined
  return sealScope({ memory, reader, ...trees, heldPaths: [], hidden: [], namesMarkedPath })
}
