import type { Context, Teammate } from '../access/context'
import type { Read } from '../access/view'
import { KnosError } from '../errors'
import type { Reply } from '../reply'
import { countStranger } from '../sharing/machine-database'
import { workspacesSharedWith } from '../sharing/shared-with'
import { readGranted } from './granted'
import { mergeReplies, withSources } from './merge'

/** An absolute path, or one that climbs. Resolving it would tell the caller how this disk is laid out. */
const LEAVES_REPO = /^([\\/]|[a-z]:[\\/])|(^|[\\/])\.\.([\\/]|$)/i

/** Returns the reply to a signed-in teammate, from each repo that is or was shared with them. */
export async function readForTeammate<Result extends Reply>(
  context: Context,
  teammate: Teammate,
  read: Read<Result>,
): Promise<Reply> {
  const { onBehalfOf = teammate.address, from } = read
  if (from !== undefined || onBehalfOf.trim().toLowerCase() !== teammate.address.toLowerCase())
    throw new KnosError(
      'wrong_caller',
      'Over the network you read only as the address that you signed in with.',
      {
        hint: 'Leave out on_behalf_of and from.',
      },
    )
  const namesPath = read.tool === 'read' || read.tool === 'about'
  if (namesPath && LEAVES_REPO.test(read.subject))
    throw new KnosError('bad_arguments', 'A path must start at the top of the repo.', {
      hint: 'Write it as an answer cites it, such as src/app.ts.',
    })

  const workspaces = await workspacesSharedWith(context, teammate)
  if (workspaces.length === 0) countStranger(context.machine)
  const replies: Reply[] = []
  for (const workspace of workspaces) {
    const { root, name } = workspace.repo
    const whose = { reader: teammate.address, owner: teammate.owner }
    const reply = await readGranted({ ...context, cwd: root }, workspace, read, whose)
    replies.push(withSources(reply, (source) => ({ ...source, repo: name })))
  }
  return mergeReplies(replies, read)
}
