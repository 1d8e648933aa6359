import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { errorCode, toKnosError } from '../../errors'
import { type ConnectionView, viewConnection } from '../../remote/authenticators/oauth/connection-view'
import { connectionsOf } from '../../remote/authenticators/oauth/connections'
import { keptIssuer } from '../../remote/authenticators/oauth/database'
import { listPlaces, OWN_PLACE, type Place, visit } from '../../remote/authenticators/oauth/places'

export type ListClientsResult = {
  connections: ConnectionView[]
  /** The teams and owners that could not be asked, and may hold more. */
  unanswered: string[]
}

/** Returns the clients that this wallet has approved anywhere, and all that anybody has approved on this machine. */
export async function listClients(context: Context): Promise<ListClientsResult> {
  requireOwner(context, 'list browser agents')
  const { machine, onNotice } = context
  const unanswered: string[] = []
  const heldAt = async (place: Place): Promise<ConnectionView[]> => {
    try {
      const { connections } = await (await visit(machine, place)).call('list', {})
      return connections.map((connection) => viewConnection(machine, connection, place.name))
    } catch (error) {
      if (['no_oauth', 'no_hub'].includes(errorCode(error))) return []
      unanswered.push(place.name)
      onNotice(`${place.name} was left out. ${toKnosError(error).message}`)
      return []
    }
  }
  const here = keptIssuer(machine) ? connectionsOf(machine, null) : []
  const elsewhere = await Promise.all(
    listPlaces(machine)
      .filter(({ name }) => name !== OWN_PLACE)
      .map(heldAt),
  )
  const all = [
    ...here.map((connection) => viewConnection(machine, connection, OWN_PLACE)),
    ...elsewhere.flat(),
  ]
  // A server may be several places, and this machine among them.
  return {
    connections: all.filter(({ id }, at) => all.findIndex((other) => other.id === id) === at),
    unanswered,
  }
}
