import { addToWorkspace } from '../../../actions/workspaces/add-to-workspace'
import type { Body } from '../../command'
import { outcome } from '../../command'
import { blocks } from '../../render/layout'
import { renderWorkspace } from '../../render/workspace'

export const body: Body = async ({ context, args: [name = ''] }) =>
  outcome(await addToWorkspace(context, { name }), (workspace, style) =>
    blocks(
      renderWorkspace(workspace, style),
      workspace.repos.length > 1
        ? 'A question in any of them now covers them all.'
        : `Next, run \`knos workspace add ${workspace.name}\` in another repo.`,
    ),
  )
