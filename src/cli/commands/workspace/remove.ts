import { removeFromWorkspace } from '../../../actions/workspaces/remove-from-workspace'
import type { Body } from '../../command'
import { outcome } from '../../command'

export const body: Body = async ({ context, args: [repo] }) =>
  outcome(
    await removeFromWorkspace(context, { repo }),
    ({ removed, name }) => `Took ${removed} out of ${name}. Its memory is as it was.`,
  )
