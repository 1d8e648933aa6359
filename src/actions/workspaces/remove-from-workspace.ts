import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { KnosError } from '../../errors'
import { requireRepo } from '../../project/require-repo'
import type { WorkspaceView } from '../../project/workspace-view'
import { viewWorkspace } from '../../project/workspace-view'
import { dropMembership, findWorkspace, workspaceNames } from '../../project/workspaces'

export type RemoveFromWorkspaceParameters = {
  /** The name of one of a workspace's repos, such as one that is gone. By default, this one. */
  repo?: string | undefined
}

export type RemoveFromWorkspaceResult = WorkspaceView & { removed: string }

/** Takes a repo out of its workspace. Its memory stays, and so do the workspace's own facts. */
export async function removeFromWorkspace(
  context: Context,
  { repo }: RemoveFromWorkspaceParameters = {},
): Promise<RemoveFromWorkspaceResult> {
  requireOwner(context, 'change a workspace')
  const { machine, cwd, projects } = context
  const folder = repo === undefined ? projects.folderOf(requireRepo(machine, cwd)) : undefined
  const [found, other] = workspaceNames(machine).flatMap((workspace) =>
    findWorkspace(machine, workspace)
      .members.filter((member) =>
        repo === undefined ? member.folder === folder : member.name === repo.trim(),
      )
      .map((member) => ({ workspace, member })),
  )
  if (!found)
    throw new KnosError('no_workspace', `${repo ?? 'This repo'} is in no workspace.`, {
      hint: 'Run `knos workspace` to list them.',
    })
  if (other)
    throw new KnosError('usage', `More than one repo is called ${repo}.`, {
      hint: 'Run `knos workspace remove` inside the one that you mean.',
    })
  dropMembership(machine, found.member.folder)
  return { ...viewWorkspace(findWorkspace(machine, found.workspace)), removed: found.member.name }
}
