import { KnosError } from '../../errors'
import { LIMITS, requireText } from '../../limits'
import type { Reply } from '../../reply'
import type { Context } from '../context'
import { readHere } from './read-here'
import type { Read } from './reading'
import { workspaceToRead } from './refresh'

/** Returns the reply to a read, from wherever it is meant to go. Every reading action passes through here. */
export async function runRead<Result extends Reply>(
  context: Context,
  read: Read<Result>,
): Promise<Result | Reply> {
  if (read.override !== undefined)
    requireText('The reason to override', read.override, LIMITS.nameCharacters, '"I was asked to take over"')
  if (read.onBehalfOf !== undefined || read.from !== undefined)
    throw new KnosError('not_shared', 'Nothing has been shared from this repo.', {
      hint: 'Leave out on_behalf_of and from.',
    })
  return readHere(context, await workspaceToRead(context), read)
}
