import { basename } from 'node:path'
import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { standsIn } from '../../access/in-workspace'
import { KnosError } from '../../errors'
import type { Machine } from '../../machine'
import { reposIn } from '../../project/require-repo'
import type { WorkspaceView } from '../../project/workspace-view'
import { viewWorkspace } from '../../project/workspace-view'
import { findWorkspace, saveMembership, workspaceOf } from '../../project/workspaces'
import { findRepo, locateRepo, realPath } from '../../repo/find-repo'
import { teamMeant } from '../../sharing/teams/as-reader'
import { isFitName } from '../../sharing/teams/names'
import { LOCAL_SOURCES } from '../../sources/catch-up'
import { ensureJudged, readSources } from '../../sources/refresh'

export type AddToWorkspaceParameters = { name: string }

export type AddToWorkspaceResult = WorkspaceView & { added: string[] }

/** Puts this repo in a workspace, which is made if need be, and reads it. In a folder of repos, it puts them all in. */
export async function addToWorkspace(
  context: Context,
  parameters: AddToWorkspaceParameters,
): Promise<AddToWorkspaceResult> {
  requireOwner(context, 'change a workspace')
  const { machine, cwd, projects } = context
  const name = parseName(machine, parameters.name)
  const inside = locateRepo(machine, cwd) || !realPath(cwd) ? [] : reposIn(machine, cwd)
  const repos = inside.length > 0 ? inside : [findRepo(machine, cwd)]
  for (const repo of repos) {
    const current = workspaceOf({ machine, folder: projects.folderOf(repo) })
    if (current !== undefined && current !== name)
      throw new KnosError('in_workspace', `${repo.name} is in workspace ${current} already.`, {
        hint: 'Run `knos workspace remove` there first.',
      })
  }

  const checkouts = repos.map((repo) => projects.checkout(repo))
  for (const { folder, repo } of checkouts)
    saveMembership(machine, { workspace: name, project: basename(folder), root: repo.root })
  const workspace = findWorkspace(machine, name)
  // Now, or the first question in one repo would wait for all the others.
  for (const stand of standsIn(context, workspace)) {
    await ensureJudged(stand.context, stand.checkout)
    await readSources(stand.context, stand.checkout, LOCAL_SOURCES)
  }
  return { ...viewWorkspace(workspace), added: repos.map((repo) => repo.name) }
}

/** Its name is that of a file, and so has one spelling whatever the disk makes of letter case. */
function parseName(machine: Machine, typed: string): string {
  const name = typed.trim().normalize('NFKC').toLowerCase()
  if (!isFitName(name))
    throw new KnosError('bad_name', 'That cannot be the name of a workspace.', {
      hint: 'Use up to 40 letters, digits and dashes, and not "team", "me" or "personal".',
    })
  if (teamMeant(machine, name))
    throw new KnosError('name_taken', `${name} is a team here, and --scope could not tell the two apart.`, {
      hint: 'Choose another name for the workspace.',
    })
  return name
}
