import { checkoutOf, requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { ownerScope } from '../../access/scopes'
import type { SourceKind } from '../../reply'
import { readRules } from '../../store/access/rules'
import { credentialOf } from '../../store/memory/hidden'
import { passageById } from '../../store/memory/read-passages'

/** A passage that the owner cleared. It has only an id once its text has changed or gone. */
export type Allowed = { id: string; kind?: SourceKind; ref?: string; reason?: string }

/** Returns each passage that was cleared as a false alarm, and what it had been taken for, without its text. */
export async function listAllowed(context: Context): Promise<{ allowed: Allowed[] }> {
  requireOwner(context, 'list the false alarms')
  const checkout = checkoutOf(context)
  const scope = ownerScope(checkout)
  const allowed = readRules(checkout.access).allowed.map((id): Allowed => {
    const passage = passageById(scope, id, { archived: true })
    if (!passage) return { id }
    const { kind, ref, line } = passage
    const credential = credentialOf(scope, passage)
    const reason = credential ? `taken for a credential (${credential})` : 'names a path marked private'
    return { id, kind, ref: line ? `${ref}:${line}` : ref, reason }
  })
  return { allowed }
}
