import { restoreFact } from '../../../actions/facts/restore-fact'
import { type Body, outcome } from '../../command'
import { lines } from '../../render/layout'

export const body: Body = async ({ context, args: [id = ''] }) =>
  outcome(await restoreFact(context, { id }), ({ id, status, superseded }) =>
    lines(
      status === 'restored' ? `Restored ${id}.` : `${id} is current already.`,
      superseded.length > 0 && `It takes its key back from ${superseded.join(', ')}.`,
    ),
  )
