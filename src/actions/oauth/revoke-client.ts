import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { KnosError } from '../../errors'
import { type ConnectionView, viewConnection } from '../../remote/authenticators/oauth/connection-view'
import { endConnection } from '../../remote/authenticators/oauth/connections'
import { keptIssuer } from '../../remote/authenticators/oauth/database'
import { OWN_PLACE, placesTagged, visit } from '../../remote/authenticators/oauth/places'

export type RevokeClientParameters = {
  /** As `listClients` gives it. */
  id: string
}

/** Ends a client's tokens at once, and returns which it was. One that is held on this machine needs no server running. */
export async function revokeClient(
  context: Context,
  parameters: RevokeClientParameters,
): Promise<{ revoked: ConnectionView }> {
  requireOwner(context, "revoke a browser agent's tokens")
  const { machine } = context
  const id = parameters.id.trim().toLowerCase()
  const here = keptIssuer(machine) && endConnection(machine, null, id)
  if (here) return { revoked: viewConnection(machine, here, OWN_PLACE) }
  for (const place of placesTagged(machine, id).filter(({ name }) => name !== OWN_PLACE)) {
    const { revoked } = await (await visit(machine, place)).call('revoke', { id })
    if (revoked) return { revoked: viewConnection(machine, revoked, place.name) }
  }
  throw new KnosError('unknown_id', 'No approved client has that id.', {
    hint: 'Run `knos approve --list` to see them.',
  })
}
