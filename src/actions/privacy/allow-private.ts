import { checkoutOf, requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { ensureSorted } from '../../access/sorting'
import { KnosError } from '../../errors'
import { addAllowed } from '../../store/access/rules'
import { listHidden } from './list-hidden'

export type AllowPrivateParameters = { id: string }

export type AllowPrivateResult = { id: string; allowed: true }

/** Clears a passage whose text was taken for a secret, and returns its id. A change to that text undoes it. */
export async function allowPrivate(
  context: Context,
  parameters: AllowPrivateParameters,
): Promise<AllowPrivateResult> {
  requireOwner(context, 'clear a false alarm')
  const id = parameters.id.trim().toLowerCase()
  const passage = (await listHidden(context)).hidden.find((hidden) => hidden.id === id)
  if (!passage)
    throw new KnosError('unknown_id', 'Nothing private has that id.', {
      hint: 'Run `knos private --hidden` for the ids.',
    })
  if (!passage.clearable)
    throw new KnosError('private_by_rule', `That is no false alarm: ${passage.reason}.`, {
      hint: "Remove the rule, or exempt the path with `knos private '!<path>'`.",
    })
  const checkout = checkoutOf(context)
  addAllowed(checkout.access, id)
  ensureSorted(checkout)
  return { id, allowed: true }
}
