import { checkOverrideReason } from '../../claims/override-reason'
import type { Reply } from '../../reply'
import type { Context } from '../context'
import { withJoinedFolders } from '../sharing/joined-folders'
import { readHere } from './read-here'
import type { Read } from './reading'
import { workspaceToRead } from './refresh'

/** Returns the reply to a read, from wherever it is meant to go. Every reading action passes through here. */
export async function runRead<Result extends Reply>(
  context: Context,
  read: Read<Result>,
): Promise<Result | Reply> {
  checkOverrideReason(read.override)
  if (context.caller.kind === 'teammate' || read.onBehalfOf !== undefined || read.from !== undefined)
    return (await import('./route-shared')).routeShared(context, read)
  return withJoinedFolders(context.machine, await readHere(context, await workspaceToRead(context), read))
}
