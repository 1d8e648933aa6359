import { basename } from 'node:path'
import type { Machine } from '../machine'
import {
  findWorkspace,
  listMemberships,
  saveMembership,
  workspaceNames,
  workspaceOf,
} from '../project/workspaces'
import type { RestoredProject } from './restore-project'

/**
 * Makes the copy of the list name each member's folder as it is now. One that was joined to another is
 * otherwise found only through its checkout, which stays behind. Returns the names of the workspaces.
 */
export function noteMembers(machine: Machine, staged: Machine): string[] {
  const names = workspaceNames(machine)
  for (const workspace of names)
    for (const { folder, repo } of findWorkspace(machine, workspace).members)
      if (repo) saveMembership(staged, { workspace, project: basename(folder), root: repo.root })
  return names
}

/** Puts each restored project, given by its name in the backup, in its workspace, unless it is in one here. */
export function restoreMembers(
  machine: Machine,
  staged: Machine,
  restored: ReadonlyMap<string, RestoredProject>,
): void {
  for (const { workspace, project, root } of listMemberships(staged)) {
    const { folder, checkout } = restored.get(project) ?? {}
    if (folder && !workspaceOf({ machine, folder }))
      saveMembership(machine, { workspace, project: basename(folder), root: checkout ?? root })
  }
}
