import { supersedeFact } from '../../../actions/facts/supersede-fact'
import { type Body, outcome } from '../../command'

export const body: Body = async ({ context, args: [id = '', by = ''] }) =>
  outcome(
    await supersedeFact(context, { id, by }),
    ({ id, supersededBy }) => `${supersededBy} replaces ${id}. To undo: knos facts restore ${id}`,
  )
