import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import type { WorkspaceView } from '../../project/workspace-view'
import { viewWorkspace } from '../../project/workspace-view'
import { findWorkspace, workspaceNames } from '../../project/workspaces'

export type ListWorkspacesResult = { workspaces: WorkspaceView[] }

/** Returns every workspace on this machine, with its repos. */
export async function listWorkspaces(context: Context): Promise<ListWorkspacesResult> {
  requireOwner(context, 'list workspaces')
  const { machine } = context
  return { workspaces: workspaceNames(machine).map((name) => viewWorkspace(findWorkspace(machine, name))) }
}
