import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { listClones } from '../project/clones'
import type { Checkout, Project } from '../project/project'
import type { Workspace } from '../project/workspaces'
import { findWorkspace, workspaceOf } from '../project/workspaces'
import { outsidePath } from '../repo/paths'
import { outsidePathsUnder, passagesTouching, sessionMarks } from '../store/memory/across-repos'
import type { Scope } from '../store/memory/scope'
import { sealScope } from '../store/memory/seal-scope'
import type { Store } from '../store/memory/store'
import type { LocalContext } from './admit'
import type { Context } from './context'
import type { LocalReader } from './scopes'
import { personalScope } from './scopes'
import { currentRules, ensureSorted } from './sorting'

/** A workspace as one of its checkouts has it for the length of one reply. */
export type OpenWorkspace = Workspace & {
  /** The projects that have a memory. */
  projects: Project[]
  /** Returns a scope over one of them, less what the others' private rules hide. */
  narrow(project: Project, scope: Scope): Scope
}

const found = new WeakMap<Checkout, { at: number; workspace: Workspace | undefined }>()

/** Returns the workspace that a checkout is in, if any. A server looks it up no more often than it looks for changes. */
export function workspaceFor({ machine, lookEvery }: Context, checkout: Checkout): Workspace | undefined {
  const last = found.get(checkout)
  if (last && Math.abs(machine.now() - last.at) < lookEvery) return last.workspace
  const name = workspaceOf(checkout)
  const workspace = name === undefined ? undefined : findWorkspace(machine, name, dirname(checkout.repo.root))
  found.set(checkout, { at: machine.now(), workspace })
  return workspace
}

/** Opens a workspace's projects. It throws if one's rules cannot be read, since a session here may have touched its files. */
export function openWorkspace(context: LocalContext, checkout: Checkout): OpenWorkspace | undefined {
  const workspace = workspaceFor(context, checkout)
  if (!workspace) return undefined
  const projects = workspace.members
    .filter(({ folder }) => existsSync(join(folder, 'access.db')))
    .map(({ folder }) => (folder === checkout.folder ? checkout : context.projects.project(folder)))
  let hidden: Map<string, number[]> | undefined
  return {
    ...workspace,
    projects,
    narrow(project, scope): Scope {
      if (scope.reader === 'owner') return scope
      hidden ??= hiddenAcross(projects)
      const more = hidden.get(project.folder) ?? []
      return more.length > 0 ? sealScope(scope, { ...scope, hidden: [...scope.hidden, ...more] }) : scope
    },
  }
}

/** Returns a local reader's scope over a workspace's own facts. One that names a path marked in any of its repos is private. */
export function workspaceScope(
  { name, projects }: OpenWorkspace,
  checkout: Checkout,
  store: Store,
  reader: LocalReader,
): Scope {
  const scopes = [checkout, ...projects.filter((project) => project !== checkout)].map((project) =>
    personalScope(project, store, reader),
  )
  const [own] = scopes as [Scope]
  const finders = scopes.flatMap(({ namesMarkedPath }) => namesMarkedPath ?? [])
  return sealScope(own, {
    ...own,
    workspace: name,
    hidden: scopes.flatMap(({ hidden }) => hidden),
    namesMarkedPath: finders.length > 0 ? (text) => finders.some((names) => names(text)) : undefined,
  })
}

/** Returns the same scope, with its answers counting for less than others in one search. */
export function weighed(scope: Scope, weight: number): Scope {
  return sealScope(scope, { ...scope, weight })
}

/** One session can work in several repos. What is private for the sake of one of them is private in all their memories. */
function hiddenAcross(projects: readonly Project[]): Map<string, number[]> {
  const marking = projects.filter((project) => currentRules(project).namesMarkedPath)
  if (marking.length === 0) return new Map()
  for (const project of marking) ensureSorted(project)
  const roots = marking.map((project) => ({
    project,
    folders: listClones(project.access)
      .flatMap((clone) => [...clone.roots, ...clone.formerRoots])
      .map(outsidePath),
  }))
  const paths = projects.map(({ store, folder: own }) =>
    roots
      .filter(({ project }) => project.folder !== own)
      .flatMap(({ project, folders }) => {
        const { markedAs } = currentRules(project)
        return folders.flatMap((folder) =>
          outsidePathsUnder(store, folder).filter((path) => markedAs(path.slice(folder.length + 1))),
        )
      }),
  )
  const marks = projects.flatMap(({ store }, at) => sessionMarks(store, paths[at] ?? []))
  return new Map(
    projects.map(({ store, folder }, at) => [folder, passagesTouching(store, paths[at] ?? [], marks)]),
  )
}
