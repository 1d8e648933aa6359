import { leave } from '../../actions/sharing/leave'
import { type Body, outcome } from '../command'
import { person } from '../render/sharing'

export const body: Body = async ({ context, args: [owner] }) =>
  outcome(
    await leave(context, { owner }),
    (left) => `Left ${person(left.owner, left.ownerName)}. No question will go to ${left.url}.`,
  )
