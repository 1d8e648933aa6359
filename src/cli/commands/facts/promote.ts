import { promoteFact } from '../../../actions/facts/promote-fact'
import type { Body } from '../../command'
import { outcome } from '../../command'
import { lines } from '../../render/layout'

export const body: Body = async ({ context, args: [id = ''] }) =>
  outcome(await promoteFact(context, { id }), ({ id, from, workspace, noLongerSharedWith: readers }) =>
    lines(
      `It now holds for every repo in ${workspace}, as ${id}.`,
      readers.length > 0 &&
        `${readers.join(', ')} no longer get it, since a workspace is not shared. \`knos facts restore ${from}\` gives it back to them.`,
    ),
  )
