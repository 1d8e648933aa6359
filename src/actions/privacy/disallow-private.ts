import { checkoutOf, requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { ensureSorted } from '../../access/sorting'
import { KnosError } from '../../errors'
import { removeAllowed } from '../../store/access/rules'

export type DisallowPrivateParameters = { id: string }

export type DisallowPrivateResult = { id: string; allowed: false }

/** Undoes `allowPrivate`, so that the passage is judged by its text again. Returns its id. */
export async function disallowPrivate(
  context: Context,
  parameters: DisallowPrivateParameters,
): Promise<DisallowPrivateResult> {
  requireOwner(context, 'hide a cleared passage again')
  const id = parameters.id.trim().toLowerCase()
  const checkout = checkoutOf(context)
  if (!removeAllowed(checkout.access, id))
    throw new KnosError('unknown_id', 'Nothing with that id was cleared as a false alarm.', {
      hint: 'Run `knos private --allow` for the ids.',
    })
  ensureSorted(checkout)
  return { id, allowed: false }
}
