import { listWorkspaces } from '../../../actions/workspaces/list-workspaces'
import type { Body } from '../../command'
import { outcome } from '../../command'
import { blocks } from '../../render/layout'
import { renderWorkspace } from '../../render/workspace'

export const body: Body = async ({ context }) =>
  outcome(
    await listWorkspaces(context),
    ({ workspaces }, style) =>
      blocks(...workspaces.map((workspace) => renderWorkspace(workspace, style))) ||
      'There is no workspace. Run `knos workspace add <name>` in each repo, or in the folder above them.',
  )
