import type { Context } from '../access/context'
import type { Read } from '../access/view'
import { checkOverrideReason } from '../claims/override-reason'
import { withJoinedFolders } from '../remote/joined-folders'
import type { Reply } from '../reply'
import { workspaceToRead } from '../sources/refresh'
import { readHere } from './local'

/** Returns the reply to a read, from wherever it is meant to go. Every reading action passes through here. */
export async function runRead<Result extends Reply>(
  context: Context,
  read: Read<Result>,
): Promise<Result | Reply> {
  checkOverrideReason(read.override)
  if (context.caller.kind === 'teammate' || read.onBehalfOf !== undefined || read.from !== undefined)
    return (await import('./choose-shared')).routeShared(context, read)
  return withJoinedFolders(context.machine, await readHere(context, await workspaceToRead(context), read))
}
